# Compiles every schema here, and the well-known types, into one descriptor set, and embeds it.

file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.proto)
set(well_known any api compiler/plugin descriptor duration empty field_mask source_context struct timestamp type wrappers)
list(TRANSFORM well_known REPLACE ".+" "google/protobuf/\\0.proto")
get_target_property(protobuf_includes protobuf::libprotobuf INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM protobuf_includes PREPEND -I)

set(arguments -I. ${protobuf_includes} ${well_known} ${schemas})
set(source "${CMAKE_CURRENT_BINARY_DIR}/bundled.cc")
add_custom_command(
  OUTPUT "${source}"
  COMMAND "${CMAKE_COMMAND}" "-DPROTOC=$<TARGET_FILE:protobuf::protoc>" "-DARGUMENTS=${arguments}"
          "-DOUTPUT=${source}" -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${schemas} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Compiling the bundled schemas"
  VERBATIM)

add_library(pbtool_bundled OBJECT "${source}")
target_include_directories(pbtool_bundled PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_options(pbtool_bundled PRIVATE -Wno-overlength-strings)

# The tables are embedded as they are.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generations.txt kubernetes-json.txt kubernetes-versions.txt
                                                                ${schemas})
foreach(schema IN LISTS schemas)
  file(READ "${schema}" text)
  string(REGEX MATCHALL "(message|enum|group) [A-Za-z0-9_]+" declarations "${text}")
  string(REGEX REPLACE ";?(message|enum|group) " " " names "${declarations}")
  string(APPEND short_names "${schema}${names} \n")
endforeach()
file(READ generations.txt generations)
file(READ kubernetes-json.txt json_table)
file(READ kubernetes-versions.txt version_table)
file(CONFIGURE OUTPUT tables.cc CONTENT [[
#include "ecosystem/kubernetes/tables.h"
#include "schema/bundled.h"

std::string_view pbtool::bundled_short_names() { return R"(@short_names@)"; }

std::string_view pbtool::bundled_generations() { return R"(@generations@)"; }

std::string_view pbtool::kubernetes_json_table() { return R"(
@json_table@)"; }

std::string_view pbtool::kubernetes_version_table() { return R"(@version_table@)"; }
]] @ONLY)
target_sources(pbtool_bundled PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/tables.cc")
