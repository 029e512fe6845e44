# What keeps a first build short: few translation units, and no more optimisation than pays.

# Each folder is compiled as one file, so names that are local to a file must be unique in its folder.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

function(pbtool_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# pbtool_add_part(TARGET OPTIMIZATION SOURCE...): objects that a release compiles with these options of their own.
function(pbtool_add_part target optimization)
  add_library(${target} OBJECT ${ARGN})
  pbtool_group_by_folder(${target} ${ARGN})
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${optimization}>")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/lib" "${PROJECT_SOURCE_DIR}/include")
  # Only fmt's headers are wanted: lib/base/format.cc compiles its engine.
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
