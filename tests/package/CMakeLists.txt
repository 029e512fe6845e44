# A program of someone else's, built against the installed package.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(pbtool 0.1 REQUIRED)
add_executable(example example.cc)
target_link_libraries(example PRIVATE pbtool::pbtool)
