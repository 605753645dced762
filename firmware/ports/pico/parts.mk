tare_part.precise_pico = ports/pico binding.c +precise
tare_part.port_pico = ports/pico +precise_pico -DTARE_SYSTEM_FACTS
tare_part.probe_pico = ports/pico/probe port.c +probe +uncalibrated +port_pico -DTARE_PROBE
