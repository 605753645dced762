# Builds the stand-in, the applications in ../apps and $(APPLICATION) into nuttx.elf.
export TOPDIR := $(CURDIR)
export APPDIR := $(abspath ../apps)
include $(APPDIR)/Make.defs
RUNTIME = $(TARE_FIRMWARE)/ports/runtime
RISCV = $(TARE_FIRMWARE)/ports/riscv
INCLUDE = include
HEADERS = $(addprefix nuttx/,arch clock hrtimer init irq sched semaphore wdog) \
    errno pthread sched termios time unistd

.PHONY: nuttx.elf headers
nuttx.elf: headers
	$(foreach app,$(CONFIGURED_APPS),$(MAKE) -C $(app) context && $(MAKE) -B -C $(app) all)
	$(CC) $(CFLAGS) -Dmain=waits_main -c $(APPLICATION) -o waits.o
	$(CC) $(CFLAGS) -I$(RUNTIME) -nostdlib -T$(RISCV)/memory.ld -T$(RUNTIME)/sections.ld kernel.c \
	    $(RISCV)/start.c $(RUNTIME)/runtime.c waits.o $(CONFIGURED_APPS:=/*.o) -lgcc -o $@

headers:
	mkdir -p $(INCLUDE)/nuttx
	for name in $(HEADERS); do echo '#include "$(CURDIR)/standin.h"' >$(INCLUDE)/$$name.h; done
	sed -e '/^#/d; s/^\(.*\)=n$$/#undef \1/; s/^\(.*\)=y$$/\1=1/' \
	    -e 's/^\([^=]*\)=\(.*\)/#undef \1\n#define \1 \2/' .config >$(INCLUDE)/nuttx/config.h
