pkg_check_modules(SIMAVR REQUIRED IMPORTED_TARGET simavr)
pkg_check_modules(ELF REQUIRED IMPORTED_TARGET libelf)

add_executable(tare-sim main.c board.c console.c errata.c receiver.c stats.c image.c vcd.c)
target_link_libraries(tare-sim PRIVATE PkgConfig::SIMAVR PkgConfig::ELF)
install(TARGETS tare-sim)
