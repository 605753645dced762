tare_part.precise_riot = ports/riot ztimer_counter.c spare_counter.c ztimer_sleep.c +precise
