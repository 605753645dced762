tare_part.cortex_m = ports/cortex_m
