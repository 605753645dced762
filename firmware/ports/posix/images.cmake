tare_image(posix PORT posix)
install(PROGRAMS ${PROJECT_BINARY_DIR}/firmware/posix/probe.elf TYPE BIN RENAME tare-probe)
