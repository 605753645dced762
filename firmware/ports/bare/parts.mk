tare_part.board = ports/bare +timer
tare_part.port_bare = ports/bare +board
tare_part.precise_bare = ports/bare +precise +board
tare_part.probe_bare = ports/bare port.c +probe +board
