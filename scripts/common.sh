# What the scripts share: installing packages, and building. Source it. All that it prints goes to standard error.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034  # used by the scripts that source this
{
  build_packages=(g++ make cmake pkg-config protobuf-compiler libprotobuf-dev libprotoc-dev libcli11-dev libfmt-dev
    zlib1g-dev libzstd-dev liblz4-dev libsnappy-dev libleveldb-dev libssl-dev libre2-dev libminizip-dev libyaml-dev
    libcsv-dev libtomlplusplus-dev nlohmann-json3-dev)
  test_packages=(doctest-dev jq locales zsh fish)

  # Where tools that Debian lacks are kept between runs.
  tools_dir=${PBTOOL_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/pbtool}
}

say() { echo "pbtool: $*" >&2; }

# Installs those of the named Debian packages that are missing. On other systems it does nothing.
need_packages() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { say "as root, run: apt-get install ${missing[*]}"; exit 2; }
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"; } \
    </dev/null >&2; then
    say "could not install ${missing[*]}"
    exit 2
  fi
}

cannot_configure() {
  say "building needs a C++20 compiler, CMake 3.22, pkg-config, protobuf 3.21 or later with protoc, CLI11, fmt,"
  say "zlib, zstd, lz4, Snappy, LevelDB, OpenSSL, RE2, minizip, libyaml, libcsv, toml++ and nlohmann_json; the tests also"
  say "need doctest, jq, zsh and fish. With Homebrew:"
  say "  brew install cmake pkg-config protobuf cli11 fmt zstd lz4 snappy leveldb openssl re2 minizip libyaml tomlplusplus \\"
  say "    libcsv doctest nlohmann-json jq fish"
  exit 2
}

# build DIR TARGET [CMAKE_OPTION...]: configures DIR if it is new or options are given, then builds the target.
build() {
  local dir=$1 target=$2 log
  shift 2
  if [[ ! -e $dir/cmake_install.cmake ]] || (($#)); then
    command -v cmake >/dev/null || cannot_configure
    log=$(cmake -S "$root" -B "$dir" "$@" 2>&1 </dev/null) || { echo "$log" >&2; cannot_configure; }
  fi
  [[ -e $dir/pbtool ]] || say "building, which takes a few minutes the first time"
  log=$(cmake --build "$dir" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)" 2>&1 </dev/null) ||
    { echo "$log" >&2; exit 2; }
}

# conda_environment NAME PACKAGE...: prints the folder of an environment with these conda-forge packages.
conda_environment() {
  local dir=$tools_dir/$1
  shift
  if [[ $(cat "$dir/.packages" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null || { say "this needs micromamba, to install: $*"; exit 2; }
    say "installing $*"
    rm -rf "$dir"
    micromamba create --yes --quiet --prefix "$dir" --channel conda-forge "$@" </dev/null >&2 || exit 2
    echo "$*" >"$dir/.packages"
  fi
  echo "$dir"
}
