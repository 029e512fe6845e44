# Defines pbtool::pbtool. It is a static library, so the libraries that it uses are needed too.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(ZLIB)
find_dependency(PkgConfig)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_dependency(Protobuf 3.21)
endif()
pkg_check_modules(PBTOOL_PACKAGES REQUIRED QUIET IMPORTED_TARGET libzstd liblz4 re2 minizip yaml-0.1 libcrypto)
find_library(PBTOOL_CSV csv REQUIRED)
find_library(PBTOOL_LEVELDB leveldb REQUIRED)
find_library(PBTOOL_SNAPPY snappy REQUIRED)
set_property(TARGET PkgConfig::PBTOOL_PACKAGES APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${PBTOOL_CSV}" "${PBTOOL_LEVELDB}" "${PBTOOL_SNAPPY}")

include("${CMAKE_CURRENT_LIST_DIR}/pbtool-targets.cmake")
