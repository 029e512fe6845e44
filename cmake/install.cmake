# What `cmake --install` lays down, and the packages that CPack makes of the program's part of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS pbtool COMPONENT program)
install(FILES completions/pbtool.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT program)
install(FILES completions/pbtool.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME pbtool
        COMPONENT program)
install(FILES completions/_pbtool DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" COMPONENT program)
install(FILES completions/pbtool.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" COMPONENT program)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT program)
install(FILES schemas/README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME bundled-schemas.md COMPONENT program)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pbtool")
install(TARGETS pbtool_lib EXPORT pbtool COMPONENT library INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/pbtool TYPE INCLUDE COMPONENT library)
install(EXPORT pbtool NAMESPACE pbtool:: FILE pbtool-targets.cmake DESTINATION "${package_dir}" COMPONENT library)
write_basic_package_version_file(pbtool-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/pbtool-config.cmake "${PROJECT_BINARY_DIR}/pbtool-config-version.cmake" DESTINATION "${package_dir}"
        COMPONENT library)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};pbtool;program;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pbtool project")
set(CPACK_PACKAGE_DESCRIPTION "pbtool is to protobuf data what jq is to JSON.")
set(CPACK_PACKAGE_FILE_NAME "pbtool-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(NOT PBTOOL_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
