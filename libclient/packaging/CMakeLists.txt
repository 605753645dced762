# How an installation is found and shipped: find_package(Tare), pkg-config and the .deb.
include(CMakePackageConfigHelpers)
set(scripts ${PROJECT_SOURCE_DIR}/libclient/cmake)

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
write_package(${build} ${build} ${build}/bin ${scripts} ${PROJECT_SOURCE_DIR}/firmware ${build})
export(TARGETS tare_client tare_client_static tare_precise_shared tare_precise_static
       NAMESPACE Tare:: FILE ${build}/TareClientTargets.cmake)

# Under share/, as a cross build does not search the host's lib/<architecture>.
set(data ${CMAKE_INSTALL_FULL_DATADIR})
write_package(${CMAKE_CURRENT_BINARY_DIR}/package ${data}/cmake/Tare ${CMAKE_INSTALL_FULL_BINDIR}
              ${data}/tare ${data}/tare/firmware ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Tare)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/Tare)
install(DIRECTORY ${scripts}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tare)

# A pkg-config file finds the prefix from its own place, so an installation can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(file tare.pc tare-precise.pc)
  configure_file(${file}.in ${file} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

include(debian/Deb.cmake)
