tare_part.precise_stm32 = ports/stm32 timer.c rcc.c +precise_cmsis
tare_part.port_stm32 = ports/stm32 +precise_stm32 +port_cmsis
tare_part.probe_stm32 = ports/stm32 console.c +probe_cmsis +port_stm32
