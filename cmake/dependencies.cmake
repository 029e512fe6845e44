# Finds the libraries, and decides whether the binary can be static.

find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

# Releases from 22 on need their own CMake package, which brings Abseil along. Debian's 3.21 has none.
find_package(Protobuf CONFIG QUIET)
if(Protobuf_FOUND)
  set(can_be_static OFF)
else()
  find_library(PBTOOL_PROTOBUF_ARCHIVE libprotobuf.a)
  if(PBTOOL_PROTOBUF_ARCHIVE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(can_be_static ON)
  endif()
endif()

option(PBTOOL_STATIC "Link the binary statically, which also makes it start faster" ${can_be_static})
if(PBTOOL_STATIC)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

if(NOT Protobuf_FOUND)
  find_package(Protobuf 3.21 REQUIRED)
  if(NOT EXISTS "${Protobuf_INCLUDE_DIR}/google/protobuf/compiler/parser.h")
    message(FATAL_ERROR "protobuf's compiler headers are missing. On Debian they are in libprotoc-dev.")
  endif()
endif()
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PBTOOL_PACKAGES REQUIRED IMPORTED_TARGET libzstd liblz4 re2 minizip yaml-0.1 libcrypto)

# Not every system has a pkg-config file for these three.
find_path(PBTOOL_CSV_INCLUDE csv.h REQUIRED)
find_path(PBTOOL_LEVELDB_INCLUDE leveldb/table.h REQUIRED)
find_path(PBTOOL_SNAPPY_INCLUDE snappy.h REQUIRED)
find_library(PBTOOL_CSV csv REQUIRED)
find_library(PBTOOL_LEVELDB leveldb REQUIRED)
find_library(PBTOOL_SNAPPY snappy REQUIRED)
