tare_firmware_part(precise_posix precise/posix binding.c USES precise)
tare_firmware_part(probe_posix ports/posix main.c methods.c load.c USES probe precise_posix)
target_link_libraries(Tare::probe_posix INTERFACE -pthread)
