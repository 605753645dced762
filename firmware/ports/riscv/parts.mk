tare_part.port_riscv = ports/riscv board.c +board
tare_part.start_riscv = ports/riscv start.c +runtime
tare_part.precise_riscv = ports/riscv +precise_bare
tare_part.probe_riscv = ports/riscv +probe_bare +port_riscv +start_riscv +precise_riscv
