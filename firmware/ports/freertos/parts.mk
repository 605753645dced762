tare_part.precise_freertos = ports/freertos alarm.c context.c tick_sleep.c watcher.c \
    +compare_sleep
tare_part.port_freertos = ports/freertos +precise_freertos -DTARE_SYSTEM_FACTS
tare_part.probe_freertos = ports/freertos/probe port.c software_timers.c +probe +port_freertos \
    +uncalibrated -DTARE_PROBE
