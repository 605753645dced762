pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)
add_executable(tared main.c notifier.c options.c upkeep.c)
target_link_libraries(tared PRIVATE tare_base tare_stats tare_json tare_profile tare_store tare_link tare_queue tare_api
                      PkgConfig::UV PkgConfig::SYSTEMD)
install(TARGETS tared)

install(FILES service/tared.service DESTINATION lib/systemd/system)
install(FILES service/sysusers.conf DESTINATION lib/sysusers.d RENAME tare.conf)
install(FILES service/nginx.conf DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
