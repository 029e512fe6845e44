file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)

# The innermost loops. Their structs are written a word at a time and read at once, and merging such accesses into
# vectors stalls them.
file(GLOB hot_sources base/quote.cc base/number_text.cc message/builder.cc message/field_sorter.cc message/view.cc query/tree.cc
     format/json/lexer.cc format/json/parser.cc format/json/printer.cc format/json/scalars.cc
     format/text/lexer.cc format/text/parser.cc format/text/printer.cc format/text/formatter.cc format/text/syntax_tree.cc
     format/yaml/from_json.cc format/straight_*.cc */*/*straight*.cc)

# Code that runs once for each command or file, and not for each value.
file(GLOB cold_sources api/*.cc commands/*.cc format/proto/*.cc schema/recover/*.cc schema/source/*.cc base/json_line.cc)
list(REMOVE_ITEM sources ${hot_sources} ${cold_sources})

pbtool_add_part(pbtool_hot "-O3;-fno-tree-slp-vectorize" ${hot_sources})
pbtool_add_part(pbtool_warm -O2 ${sources})
pbtool_add_part(pbtool_cold -O1 ${cold_sources})
# In a larger translation unit, GCC inlines less of them.
if(CMAKE_BUILD_TYPE STREQUAL "Release" OR CMAKE_CONFIGURATION_TYPES)
  set_target_properties(pbtool_hot PROPERTIES UNITY_BUILD OFF)
endif()
set_source_files_properties(base/format.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Only this part has enough translation units for that to pay. The others cannot share the result, since GCC would then
# optimise them as it does this one.
target_precompile_headers(pbtool_warm PRIVATE <algorithm> <array> <atomic> <charconv> <cmath> <deque> <filesystem> <functional>
                          <map> <memory> <mutex> <optional> <set> <span> <string> <unordered_map> <vector>)

add_library(pbtool_lib STATIC $<TARGET_OBJECTS:pbtool_bundled>)
set_target_properties(pbtool_lib PROPERTIES OUTPUT_NAME pbtool EXPORT_NAME pbtool)
# It can be linked into a shared object. With its symbols hidden there, calls between them cost no more than in a program.
set_target_properties(pbtool_hot pbtool_warm pbtool_cold pbtool_bundled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(pbtool_lib INTERFACE cxx_std_17)
target_include_directories(pbtool_lib INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/include>")
target_include_directories(pbtool_lib SYSTEM INTERFACE
                           $<BUILD_INTERFACE:$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>>)

set(libraries protobuf::libprotobuf PkgConfig::PBTOOL_PACKAGES ZLIB::ZLIB Threads::Threads)
target_link_libraries(pbtool_lib PRIVATE ${libraries} "$<BUILD_INTERFACE:${PBTOOL_CSV};${PBTOOL_LEVELDB};${PBTOOL_SNAPPY}>")
foreach(part pbtool_warm pbtool_hot pbtool_cold)
  target_sources(pbtool_lib PRIVATE $<TARGET_OBJECTS:${part}>)
  target_link_libraries(${part} PRIVATE ${libraries} nlohmann_json::nlohmann_json)
  target_include_directories(${part} SYSTEM PRIVATE "${PBTOOL_LEVELDB_INCLUDE}" "${PBTOOL_SNAPPY_INCLUDE}" "${PBTOOL_CSV_INCLUDE}")
endforeach()
