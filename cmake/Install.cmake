# The installed C package and its .deb. The command's folder installs the command.

include(CMakePackageConfigHelpers)
list(JOIN FLACUDA_MODULES " " modules)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flacuda)

install(TARGETS flacuda_shared EXPORT flacuda-shared)
# A release leaves out this component, since it has none of the libraries that go with it.
install(TARGETS flacuda_static EXPORT flacuda-static COMPONENT static)
install(FILES include/flacuda.h TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

install(EXPORT flacuda-shared NAMESPACE flacuda:: DESTINATION ${package_dir} FILE shared.cmake)
install(EXPORT flacuda-static NAMESPACE flacuda:: DESTINATION ${package_dir} FILE static.cmake
        COMPONENT static)
configure_file(cmake/flacuda-config.cmake.in package/flacuda-config.cmake @ONLY)
write_basic_package_version_file(package/flacuda-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/flacuda-config.cmake
              ${PROJECT_BINARY_DIR}/package/flacuda-config-version.cmake
        DESTINATION ${package_dir})

# Paths are relative to the .pc file, since `cmake --install --prefix` picks the prefix later.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Requires.private would make every user install the headers of our dependencies, and theirs.
list(JOIN FLACUDA_DEPS_LDFLAGS " " dependency_flags)
configure_file(cmake/flacuda.pc.in package/flacuda.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/flacuda.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The flacuda authors" CACHE STRING "The .deb's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "The flacuda command, and libflacuda with its development files.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION sound)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libebur128-dev, libflac-dev, libogg-dev, libsndfile1-dev, zlib1g-dev") # to link statically
  include(CPack)
endif()
