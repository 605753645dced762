include(CMakePackageConfigHelpers)

# Writes the package's files into <folder>, for use from <home>. The other places are absolute.
function(write_package folder home programs scripts firmware client)
  foreach(place programs scripts firmware client)
    file(RELATIVE_PATH to_${place} ${home} ${${place}})
  endforeach()
  configure_file(TareConfig.cmake.in ${folder}/TareConfig.cmake @ONLY)
  # Firmware has other pointers than the host, and releases stay compatible.
  write_basic_package_version_file(${folder}/TareConfigVersion.cmake
                                   COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
endfunction()

file(REAL_PATH ${PROJECT_BINARY_DIR} build)
write_package(${build} ${build} ${build}/bin ${CMAKE_CURRENT_SOURCE_DIR}
              ${PROJECT_SOURCE_DIR}/firmware ${build})
export(TARGETS tare_client tare_client_static NAMESPACE Tare::
       FILE ${build}/TareClientTargets.cmake)

# Under share/, as a cross build does not search the host's lib/<architecture>.
set(data ${CMAKE_INSTALL_FULL_DATADIR})
write_package(${CMAKE_CURRENT_BINARY_DIR}/package ${data}/cmake/Tare ${CMAKE_INSTALL_FULL_BINDIR}
              ${data}/tare ${data}/tare/firmware ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Tare)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/Tare)
install(FILES TareBake.cmake tare.mk DESTINATION ${CMAKE_INSTALL_DATADIR}/tare)

include(Package.cmake)
