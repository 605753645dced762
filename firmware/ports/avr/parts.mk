tare_part.port_avr = ports/avr board.c +board
tare_part.precise_avr = ports/avr avr_timer.c +precise_bare
tare_part.probe_avr = ports/avr probe_load.c +probe_bare +port_avr +precise_avr
