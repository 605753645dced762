tare_part.precise_riot = ports/riot binding.c +precise
