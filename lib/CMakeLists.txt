file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(pbtool_lib STATIC ${sources} $<TARGET_OBJECTS:pbtool_bundled>)
pbtool_group_by_folder(pbtool_lib ${sources})
set_target_properties(pbtool_lib PROPERTIES OUTPUT_NAME pbtool EXPORT_NAME pbtool)
# It can be linked into a shared object. With its symbols hidden there, calls between them cost no more than in a program.
set_target_properties(pbtool_lib pbtool_bundled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(pbtool_lib INTERFACE cxx_std_17)
target_include_directories(pbtool_lib PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/include>")

# The innermost loops. Their structs are written a word at a time and read at once, and merging such accesses into
# vectors stalls them.
file(GLOB codec_sources base/quote.cc base/number_text.cc message/builder.cc message/view.cc query/tree.cc
     format/json/lexer.cc format/json/parser.cc format/json/printer.cc format/json/scalars.cc
     format/text/lexer.cc format/text/parser.cc format/text/printer.cc format/text/formatter.cc format/text/syntax_tree.cc
     format/yaml/from_json.cc format/straight_*.cc */*/*straight*.cc)
# Files that have options of their own are compiled one by one, which only a release has to wait for.
if(CMAKE_BUILD_TYPE STREQUAL "Release" OR CMAKE_CONFIGURATION_TYPES)
  set_source_files_properties(${codec_sources} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-tree-slp-vectorize>")
endif()
set_source_files_properties(base/format.cc base/json_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Only fmt's headers are wanted: base/format.cc compiles its engine.
target_include_directories(pbtool_lib SYSTEM PUBLIC
                           $<BUILD_INTERFACE:$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>>)
target_include_directories(pbtool_lib SYSTEM PRIVATE $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(pbtool_lib SYSTEM PRIVATE "${PBTOOL_LEVELDB_INCLUDE}" "${PBTOOL_SNAPPY_INCLUDE}" "${PBTOOL_CSV_INCLUDE}")
target_link_libraries(pbtool_lib PRIVATE protobuf::libprotobuf PkgConfig::PBTOOL_PACKAGES ZLIB::ZLIB Threads::Threads
                                         "$<BUILD_INTERFACE:${PBTOOL_CSV};${PBTOOL_LEVELDB};${PBTOOL_SNAPPY}>")
