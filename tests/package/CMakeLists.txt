# Programs of someone else's, built against the installed package.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(pbtool 0.1 REQUIRED)
add_executable(example example.cc)
target_link_libraries(example PRIVATE pbtool::pbtool)

# The same code links into a shared object.
add_library(shared SHARED example.cc)
target_link_libraries(shared PRIVATE pbtool::pbtool)

# The examples that `check` has taken out of docs/library.md.
find_package(doctest REQUIRED)
file(GLOB manual_examples "${CMAKE_BINARY_DIR}/manual*.cc")
foreach(source IN LISTS manual_examples)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE pbtool::pbtool doctest::doctest)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Werror)
endforeach()
