file(GLOB pages CONFIGURE_DEPENDS man/*.[1-8])
foreach(page ${pages})
  string(REGEX MATCH ".$" section ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

file(GLOB pages CONFIGURE_DEPENDS *.md *.png)
install(FILES ${pages} TYPE DOC)
