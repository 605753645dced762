CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m3 -mthumb -ffreestanding -O2 -Wall -Wextra -Wshadow -Werror
CPPFLAGS = -I. -I../standin -I../standin/portable/GCC/STANDIN $(call tare_includes,runtime)
LDFLAGS = -nostdlib -Tmemory.ld -T$(TARE_FIRMWARE)/ports/runtime/sections.ld
LDLIBS = -lgcc
SOURCES = main.c board.c ../standin/kernel.c $(call tare_sources,runtime)

TARE_BOARD = mps2
TARE_PORT = freertos
TARE_CLOCK = usec tick
TARE_ALLOW = emulator
TARE_PROBE_EXTRA = $(SOURCES)
include $(TARE_ROOT)/libclient/cmake/tare.mk

# The programs that need no lab.
%.elf: %.c $(filter-out main.c,$(SOURCES)) $(TARE_SOURCES)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(TARGET_ARCH) $(LDFLAGS) $(TARE_INCLUDES) $^ $(LDLIBS) -o $@

app.elf: $(SOURCES) $(TARE_SOURCES) $(TARE_HEADER)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(TARE_INCLUDES) $(filter %.c,$^) $(LDLIBS) -o $@
