tare_part.precise_nuttx = ports/nuttx binding.c wakes.c +precise
