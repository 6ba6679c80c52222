# Installs the headers, and the package that find_package(streamdsl) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/streamdsl)
set(version_file ${PROJECT_BINARY_DIR}/streamdsl-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/streamdsl DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS streamdsl EXPORT streamdsl-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT streamdsl-targets NAMESPACE streamdsl:: DESTINATION ${package_directory})
install(FILES cmake/streamdsl-config.cmake ${version_file} DESTINATION ${package_directory})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/streamdsl)
