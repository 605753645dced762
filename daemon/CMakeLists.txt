pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)
add_executable(tared main.c options.c upkeep.c)
target_link_libraries(tared PRIVATE tare_api PkgConfig::SYSTEMD)
install(TARGETS tared)

configure_file(service/tared.service.in tared.service @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tared.service DESTINATION lib/systemd/system)
install(FILES service/sysusers.conf DESTINATION lib/sysusers.d RENAME tare.conf)
install(FILES service/nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
