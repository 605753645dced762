tare_part.cortex_m = ports/cortex_m
tare_part.compare_sleep = ports/cortex_m compare_sleep.c +cortex_m +precise
