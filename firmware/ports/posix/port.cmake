tare_firmware_part(probe_posix ports/posix main.c methods.c load.c USES probe)
target_link_libraries(Tare::probe_posix INTERFACE -pthread)
