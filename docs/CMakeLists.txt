file(GLOB pages CONFIGURE_DEPENDS man/*.[1-8])
foreach(page ${pages})
  string(REGEX MATCH ".$" section ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

install(CODE "set(source [[${PROJECT_SOURCE_DIR}]])\nset(folder [[${CMAKE_INSTALL_DOCDIR}]])")
install(SCRIPT install_manual.cmake)
