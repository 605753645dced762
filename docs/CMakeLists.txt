file(GLOB pages CONFIGURE_DEPENDS man/*.[1-8])
foreach(page ${pages})
  string(REGEX MATCH ".$" section ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

# tare.1 lists what the program says of itself, so a cross build has it only with an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(tare ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tare>)
  add_custom_command(OUTPUT tare.1 DEPENDS tare man/tare.1.in man_page.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DTARE=${tare}" -DIN=${CMAKE_CURRENT_SOURCE_DIR}/man/tare.1.in
            -DOUT=tare.1 -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake)
  add_custom_target(tare_man_page ALL DEPENDS tare.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tare.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(CODE "set(source [[${PROJECT_SOURCE_DIR}]])\nset(folder [[${CMAKE_INSTALL_DOCDIR}]])")
install(SCRIPT install_manual.cmake)
