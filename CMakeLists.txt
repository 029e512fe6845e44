cmake_minimum_required(VERSION 3.22)
project(pbtool VERSION 0.1.0 DESCRIPTION "Decode, encode, compare and explore protobuf data" LANGUAGES CXX)

option(PBTOOL_TESTS "Build the tests" OFF)
option(PBTOOL_FUZZ "Link the fuzzer with libFuzzer, as scripts/fuzz does" OFF)
option(PBTOOL_WERROR "Treat compiler warnings as errors" OFF)
option(PBTOOL_PORTABLE "Use no processor-specific instructions" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# -O3 is slow to compile and pays only in the codec, where lib/ turns it on.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 warns falsely about "literal" + std::string
endif()
if(PBTOOL_WERROR)
  add_compile_options(-Werror)
endif()
if(PBTOOL_PORTABLE)
  add_compile_definitions(PBTOOL_PORTABLE)
endif()

include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

add_subdirectory(schemas)
add_subdirectory(lib)
add_subdirectory(cmd)
include(cmake/install.cmake)
if(PBTOOL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
