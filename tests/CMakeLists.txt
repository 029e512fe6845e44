find_package(doctest REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_executable(conformance_testee conformance/testee.cc)
target_link_libraries(conformance_testee PRIVATE pbtool_lib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc oracle/*.cc support/*.cc)
add_executable(pbtool_tests ${sources})
add_dependencies(pbtool_tests pbtool)
target_include_directories(pbtool_tests PRIVATE .)
target_link_libraries(pbtool_tests PRIVATE pbtool_lib protobuf::libprotobuf PkgConfig::PBTOOL_PACKAGES doctest::doctest
                                           nlohmann_json::nlohmann_json)
target_compile_definitions(
  pbtool_tests PRIVATE PBTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PBTOOL_BINARY="$<TARGET_FILE:pbtool>"
                       PBTOOL_PROTOC="$<TARGET_FILE:protobuf::protoc>" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# The time goes into the library, not the tests, and these compile three times as fast unoptimised.
target_compile_options(pbtool_tests PRIVATE -O0)

# One test for each folder.
foreach(suite base wire io framing schema message format dialect query diff explore oracle cli)
  add_test(NAME ${suite} COMMAND pbtool_tests "--source-file=*/tests/${suite}/*")
  set_tests_properties(${suite} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()
