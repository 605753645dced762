tare_firmware_part(port_avr ports/avr board.c USES board)
tare_firmware_part(precise_avr precise/avr USES precise_bare)
tare_firmware_part(probe_avr ports/avr probe_load.c USES probe_bare port_avr precise_avr)
