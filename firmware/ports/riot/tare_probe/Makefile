MODULE = tare_probe

# The probe's headers stay off the application's include path.
include ../../../sources.mk
SRC := $(wildcard *.c) $(notdir $(call tare_sources,probe))
vpath %.c $(dir $(call tare_sources,probe))
INCLUDES := $(addprefix -I,$(CURDIR) $(abspath $(patsubst -I%,%,$(call tare_includes,probe))) $(BINDIR)/tare_facts) \
    $(INCLUDES)
# The probe measures precise waits if it finds their header.
ifeq (,$(filter ztimer_usec,$(USEMODULE)))
  INCLUDES := $(filter-out $(addprefix -I,$(abspath $(TARE_FIRMWARE)/precise)),$(INCLUDES))
endif

include $(RIOTBASE)/Makefile.base
