find_package(doctest REQUIRED)

add_executable(conformance_testee conformance/testee.cc)
target_link_libraries(conformance_testee PRIVATE pbtool_lib)

set(PBTOOL_TEST_FILES "*_test.cc" CACHE STRING "The files of tests to build, as a list of globs")
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS ${PBTOOL_TEST_FILES})
file(GLOB sources CONFIGURE_DEPENDS oracle/oracle.cc support/*.cc)
list(APPEND sources ${test_files})
add_executable(pbtool_tests ${sources})
pbtool_group_by_folder(pbtool_tests ${sources})
set_source_files_properties(support/main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(pbtool_tests pbtool)
target_include_directories(pbtool_tests PRIVATE .)
target_link_libraries(pbtool_tests PRIVATE pbtool_lib protobuf::libprotobuf PkgConfig::PBTOOL_PACKAGES doctest::doctest
                                           nlohmann_json::nlohmann_json)
target_compile_definitions(
  pbtool_tests PRIVATE PBTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PBTOOL_BINARY="$<TARGET_FILE:pbtool>"
                       PBTOOL_PROTOC="$<TARGET_FILE:protobuf::protoc>" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# The time goes into the library, not the tests, and these compile three times as fast unoptimised.
target_compile_options(pbtool_tests PRIVATE -O0)

# One test for each file, such as cli/stream, so that all the cores stay busy.
foreach(file IN LISTS test_files)
  string(REGEX REPLACE ".*/tests/(.*)_test.cc" "\\1" name "${file}")
  add_test(NAME ${name} COMMAND pbtool_tests "--source-file=*/tests/${name}_test.cc")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

add_test(NAME package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/check" "${PROJECT_BINARY_DIR}"
         "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
         "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}" "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
set_tests_properties(package PROPERTIES COST 100)  # it can be the longest, so it starts first

# Without libFuzzer it is only compiled, so that it cannot rot.
if(PBTOOL_FUZZ)
  add_executable(pbtool_fuzzer fuzz/fuzzer.cc)
  target_link_options(pbtool_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(pbtool_fuzzer OBJECT fuzz/fuzzer.cc)
  target_compile_options(pbtool_fuzzer PRIVATE -O0)
endif()
target_include_directories(pbtool_fuzzer PRIVATE .)
target_link_libraries(pbtool_fuzzer PRIVATE pbtool_lib protobuf::libprotobuf)
target_compile_definitions(pbtool_fuzzer PRIVATE PBTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
