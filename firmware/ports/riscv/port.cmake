tare_firmware_part(port_riscv ports/riscv board.c USES board)
tare_firmware_part(start_riscv ports/riscv start.c USES runtime)
tare_firmware_part(precise_riscv precise/riscv USES precise_bare)
tare_firmware_part(probe_riscv ports/riscv USES probe_bare port_riscv start_riscv precise_riscv)
