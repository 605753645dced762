TARE_PROBE_POSIX_SOURCES := $(addprefix $(TARE_FIRMWARE)/ports/posix/,main.c methods.c load.c)
TARE_PROBE_POSIX_INCLUDES := -I$(TARE_FIRMWARE)/ports/posix
