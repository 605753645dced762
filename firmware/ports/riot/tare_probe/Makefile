MODULE = tare_probe

# The probe's headers stay off the application's include path.
include ../../../sources.mk
SRC := $(wildcard *.c) $(notdir $(TARE_PROBE_SOURCES))
vpath %.c $(dir $(TARE_PROBE_SOURCES))
INCLUDES := $(addprefix -I,$(CURDIR) $(abspath $(TARE_PROBE_INCLUDES:-I%=%)) $(BINDIR)/tare_facts) \
    $(INCLUDES)
# The probe measures precise waits if it finds their header.
ifeq (,$(filter ztimer_usec,$(USEMODULE)))
  INCLUDES := $(filter-out $(addprefix -I,$(abspath $(TARE_FIRMWARE)/precise)),$(INCLUDES))
endif

include $(RIOTBASE)/Makefile.base
