tare_part.precise_posix = ports/posix binding.c +precise
tare_part.probe_posix = ports/posix main.c methods.c load.c +probe +precise_posix -pthread
