install(FILES print_profile.c DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

if(TARE_TESTS)
  add_executable(print_profile print_profile.c)
  target_link_libraries(print_profile PRIVATE Tare::client)
  set_target_properties(print_profile PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
