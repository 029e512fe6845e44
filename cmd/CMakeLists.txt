# As a part of its own, it is compiled without waiting for the library.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
pbtool_add_part(pbtool_command_line -O1 ${sources})
target_compile_definitions(pbtool_command_line PRIVATE PBTOOL_VERSION="${PROJECT_VERSION}" TOML_ENABLE_FORMATTERS=0)
target_link_libraries(pbtool_command_line PRIVATE CLI11::CLI11)
# Only its headers, since Debian has no static library of it.
target_include_directories(pbtool_command_line SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(pbtool $<TARGET_OBJECTS:pbtool_command_line>)
set_target_properties(pbtool PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(pbtool PRIVATE pbtool_lib)
if(PBTOOL_STATIC)
  target_link_options(pbtool PRIVATE -static)
endif()
