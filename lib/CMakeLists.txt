file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(pbtool_lib STATIC ${sources} $<TARGET_OBJECTS:pbtool_bundled>)
set_target_properties(pbtool_lib PROPERTIES OUTPUT_NAME pbtool)
target_include_directories(pbtool_lib PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

# Only fmt's headers are wanted: base/format.cc compiles its engine.
target_include_directories(pbtool_lib SYSTEM PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(pbtool_lib PRIVATE protobuf::libprotobuf PkgConfig::PBTOOL_PACKAGES ZLIB::ZLIB Threads::Threads)
