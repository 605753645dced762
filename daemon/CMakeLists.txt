pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)
add_executable(tared main.c options.c upkeep.c)
target_link_libraries(tared PRIVATE tare_api PkgConfig::SYSTEMD)
install(TARGETS tared)
