tare_part.port_nrf51 = ports/nrf51 board.c +board
tare_part.start_nrf51 = ports/nrf51 start.c +runtime
tare_part.precise_nrf51 = ports/nrf51 +precise_bare
tare_part.probe_nrf51 = ports/nrf51 probe_load.c +probe_bare +port_nrf51 +start_nrf51 \
    +precise_nrf51
