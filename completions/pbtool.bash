# Made by `pbtool completions`. Do not edit.
# shellcheck shell=bash

_pbtool_types() {
  local schemas=() index value names
  for ((index = 1; index < COMP_CWORD - 1; index++)); do
    value=${COMP_WORDS[index + 1]}
    [[ $value != = ]] || value=${COMP_WORDS[index + 2]}
    case ${COMP_WORDS[index]} in
      -s | --schema | --proto | --descriptor_set_in | -I | --proto_path) schemas+=("${COMP_WORDS[index]}" "${value/#\~/$HOME}") ;;
    esac
  done
  names=$(command pbtool schema list "${schemas[@]}" 2>/dev/null)
  echo "$names"
  awk -F. '{ print $NF }' <<<"$names" | sort | uniq -u
}

_pbtool() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} path=pbtool index words=
  # Readline parts --to=json at the sign.
  [[ $current != = ]] || current=
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case ${COMP_WORDS[1]} in
    decode | encode | convert | edit | fmt | diff | check | inspect | guess | stats | summary | plot | schema | completions | man) ;;
    *) ((COMP_CWORD == 1)) || path+=' decode' ;;
  esac
  for ((index = 1; index < COMP_CWORD; index++)); do
    case $path in 'pbtool' | 'pbtool schema') path+=" ${COMP_WORDS[index]}" ;; esac
  done
  case $path in
    'pbtool')
      compopt -o default; words='decode encode convert edit fmt diff check inspect guess stats summary plot schema completions man' ;;
    'pbtool decode')
      case $previous in
        -o | --output) compopt -o default ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --to) words='json text yaml hex base64 binary csv bytes' ;;
        --split) : ;;
        --shards) : ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --out-compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --config) compopt -o default ;;
        --bytes) words='base64 hex utf8' ;;
        --column) : ;;
        --dialect) words='k8s flat otlp proto' ;;
        --as) : ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --out-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --schema-id) : ;;
        -j | --threads) : ;;
        --select) : ;;
        --where) : ;;
        --sample) : ;;
        --seed) : ;;
        --skip) : ;;
        --limit) : ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --from --to --split --shards --compression --out-compression --type --method --response --raw --schema --proto_path --config --protoc-style --pretty --proto-names --enum-numbers --emit-defaults --int64-numbers --bytes --brief --flat --column --dialect --history --expand --as --framing --out-framing --schema-id --follow --keep-going --threads --select --with-origin --where --sample --seed --skip --limit --count --strict --ignore-unknown --max-depth --max-size --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool encode')
      case $previous in
        -o | --output) compopt -o default ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --to) words='json text yaml hex base64 binary csv bytes' ;;
        --split) : ;;
        --shards) : ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --out-compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --config) compopt -o default ;;
        --bytes) words='base64 hex utf8' ;;
        --column) : ;;
        --dialect) words='k8s flat otlp proto' ;;
        --as) : ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --out-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --schema-id) : ;;
        -j | --threads) : ;;
        --select) : ;;
        --where) : ;;
        --sample) : ;;
        --seed) : ;;
        --skip) : ;;
        --limit) : ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --from --to --split --shards --compression --out-compression --type --method --response --raw --schema --proto_path --config --protoc-style --pretty --proto-names --enum-numbers --emit-defaults --int64-numbers --bytes --brief --flat --column --dialect --history --expand --as --framing --out-framing --schema-id --follow --keep-going --threads --select --with-origin --where --sample --seed --skip --limit --count --strict --ignore-unknown --max-depth --max-size --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool convert')
      case $previous in
        -o | --output) compopt -o default ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --to) words='json text yaml hex base64 binary csv bytes' ;;
        --split) : ;;
        --shards) : ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --out-compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --config) compopt -o default ;;
        --bytes) words='base64 hex utf8' ;;
        --column) : ;;
        --dialect) words='k8s flat otlp proto' ;;
        --as) : ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --out-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --schema-id) : ;;
        -j | --threads) : ;;
        --select) : ;;
        --where) : ;;
        --sample) : ;;
        --seed) : ;;
        --skip) : ;;
        --limit) : ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --from --to --split --shards --compression --out-compression --type --method --response --raw --schema --proto_path --config --protoc-style --pretty --proto-names --enum-numbers --emit-defaults --int64-numbers --bytes --brief --flat --column --dialect --history --expand --as --framing --out-framing --schema-id --follow --keep-going --threads --select --with-origin --where --sample --seed --skip --limit --count --strict --ignore-unknown --max-depth --max-size --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool edit')
      case $previous in
        --set) : ;;
        --append) : ;;
        --delete) : ;;
        --keep) : ;;
        --rename) : ;;
        --where) : ;;
        -o | --output) compopt -o default ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        -j | --threads) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --as) : ;;
        --config) compopt -o default ;;
        --dialect) words='k8s flat otlp proto' ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --set --append --delete --keep --rename --redact --where --in-place --output --from --framing --compression --flat --threads --type --method --response --raw --schema --proto_path --as --config --proto-names --enum-numbers --emit-defaults --dialect --strict --ignore-unknown --max-depth --max-size --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool fmt')
      case $previous in
        -o | --output) compopt -o default ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --config) compopt -o default ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --in-place --output --check --type --method --response --raw --schema --proto_path --config --strict --ignore-unknown --max-depth --max-size --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool diff')
      case $previous in
        --to) words='text json' ;;
        --ignore) : ;;
        --abs-tol) : ;;
        --rel-tol) : ;;
        --unordered) : ;;
        --key) : ;;
        --scrub) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --as) : ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --left-from) words='json text yaml hex base64 binary csv' ;;
        --right-from) words='json text yaml hex base64 binary csv' ;;
        --left-schema) compopt -o default ;;
        --right-schema) compopt -o default ;;
        --left-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --right-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --dialect) words='k8s flat otlp proto' ;;
        --max-depth) : ;;
        --max-size) : ;;
        --config) compopt -o default ;;
        -o | --output) compopt -o default ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --to --ignore --abs-tol --rel-tol --unordered --key --partial --scrub --type --method --response --raw --schema --proto_path --as --from --framing --left-from --right-from --left-schema --right-schema --left-framing --right-framing --compression --flat --dialect --strict --ignore-unknown --max-depth --max-size --config --output --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool check')
      case $previous in
        --junit) compopt -o default ;;
        --ignore) : ;;
        --abs-tol) : ;;
        --rel-tol) : ;;
        --unordered) : ;;
        --key) : ;;
        --scrub) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --as) : ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --left-from) words='json text yaml hex base64 binary csv' ;;
        --right-from) words='json text yaml hex base64 binary csv' ;;
        --left-schema) compopt -o default ;;
        --right-schema) compopt -o default ;;
        --left-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --right-framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --dialect) words='k8s flat otlp proto' ;;
        --max-depth) : ;;
        --max-size) : ;;
        --config) compopt -o default ;;
        -o | --output) compopt -o default ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --update --junit --ignore --abs-tol --rel-tol --unordered --key --partial --scrub --type --method --response --raw --schema --proto_path --as --from --framing --left-from --right-from --left-schema --right-schema --left-framing --right-framing --compression --flat --dialect --strict --ignore-unknown --max-depth --max-size --config --output --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool inspect')
      case $previous in
        -o | --output) compopt -o default ;;
        --to) words='text json' ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --skip) : ;;
        --limit) : ;;
        --where) : ;;
        -j | --threads) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --to --from --framing --compression --full --skip --limit --where --history --keep-going --threads --type --method --response --raw --schema --proto_path --max-depth --max-size --strict --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool guess')
      case $previous in
        -o | --output) compopt -o default ;;
        --to) words='text json' ;;
        --from) words='hex base64 binary' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --top) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --to --from --framing --compression --top --schema --proto_path --max-depth --max-size --strict --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool stats')
      case $previous in
        -o | --output) compopt -o default ;;
        --to) words='text json' ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --top) : ;;
        --by) : ;;
        --where) : ;;
        -j | --threads) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --to --from --framing --compression --top --largest --by --where --history --keep-going --threads --type --method --response --raw --schema --proto_path --max-depth --max-size --strict --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool summary')
      case $previous in
        -o | --output) compopt -o default ;;
        --to) words='text json' ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --select) : ;;
        --top) : ;;
        --column) : ;;
        --bytes) words='base64 hex utf8' ;;
        --as) : ;;
        --skip) : ;;
        --limit) : ;;
        --where) : ;;
        -j | --threads) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --to --from --framing --compression --select --top --flat --column --bytes --as --skip --limit --where --history --keep-going --threads --type --method --response --raw --schema --proto_path --max-depth --max-size --strict --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool plot')
      case $previous in
        -o | --output) compopt -o default ;;
        --to) words='text svg csv json' ;;
        --from) words='json text yaml hex base64 binary csv' ;;
        --framing) words='none varint u32be u32le tfrecord grpc confluent k8s k8s-watch lines etcd tf-checkpoint' ;;
        --compression) words='none gzip zlib zstd snappy snappy-block lz4' ;;
        --tag) : ;;
        --smooth) : ;;
        --select) : ;;
        --as) : ;;
        --where) : ;;
        -j | --threads) : ;;
        -t | --type) words=$(_pbtool_types) ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --max-depth) : ;;
        --max-size) : ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --to --from --framing --compression --tag --tags --smooth --select --as --histogram --log --where --history --keep-going --threads --type --method --response --raw --schema --proto_path --max-depth --max-size --strict --quiet --color'; else compopt -o default; fi ;;
      esac ;;
    'pbtool schema')
      words='list show sample export' ;;
    'pbtool schema list')
      case $previous in
        -o | --output) compopt -o default ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --services --output --schema --proto_path --strict --quiet --color'; else :; fi ;;
      esac ;;
    'pbtool schema show')
      case $previous in
        -o | --output) compopt -o default ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --schema --proto_path --strict --quiet --color'; else words=$(_pbtool_types); fi ;;
      esac ;;
    'pbtool schema sample')
      case $previous in
        --to) words='json text yaml hex base64 binary csv' ;;
        -o | --output) compopt -o default ;;
        --method) : ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --to --output --method --response --schema --proto_path --strict --quiet --color'; else words=$(_pbtool_types); fi ;;
      esac ;;
    'pbtool schema export')
      case $previous in
        -o | --output) compopt -o default ;;
        --proto-dir) compopt -o dirnames ;;
        -s | --schema | --proto | --descriptor_set_in) compopt -o default ;;
        -I | --proto_path) compopt -o dirnames ;;
        --color) words='auto always never' ;;
        *) if [[ $current == -* ]]; then words='--help --output --proto-dir --schema --proto_path --strict --quiet --color'; else words=$(_pbtool_types); fi ;;
      esac ;;
    'pbtool completions')
      case $previous in
        *) if [[ $current == -* ]]; then words='--help'; else words='bash zsh fish'; fi ;;
      esac ;;
    'pbtool man')
      case $previous in
        *) if [[ $current == -* ]]; then words='--help'; else :; fi ;;
      esac ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _pbtool pbtool
