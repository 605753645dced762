tare_part.precise_cmsis = ports/cmsis context.c +compare_sleep
tare_part.port_cmsis = ports/cmsis +precise_cmsis -DTARE_SYSTEM_FACTS
tare_part.probe_cmsis = ports/cmsis/probe port.c rtos2.c +probe +port_cmsis +uncalibrated \
    -DTARE_PROBE
