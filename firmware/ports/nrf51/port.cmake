tare_firmware_part(port_nrf51 ports/nrf51 board.c USES board)
tare_firmware_part(start_nrf51 ports/nrf51 start.c USES runtime)
tare_firmware_part(precise_nrf51 precise/nrf51 USES precise_bare)
tare_firmware_part(probe_nrf51 ports/nrf51 probe_load.c
                   USES probe_bare port_nrf51 start_nrf51 precise_nrf51)
