tare_firmware_part(precise_freertos precise/freertos binding.c USES precise timer)
tare_firmware_part(port_freertos ports/freertos USES precise_freertos)
target_compile_definitions(Tare::port_freertos INTERFACE TARE_SYSTEM_FACTS)
tare_firmware_part(probe_freertos ports/freertos/probe port.c software_timers.c
                   USES probe port_freertos)
target_compile_definitions(Tare::probe_freertos INTERFACE TARE_PROBE)
