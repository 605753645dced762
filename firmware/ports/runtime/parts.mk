tare_part.runtime = ports/runtime runtime.c
