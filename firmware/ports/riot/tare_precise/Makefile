# Every application has this module. The linker drops it from one that makes no precise wait.
MODULE = tare_precise

include ../../../sources.mk
_sources := $(call tare_sources,precise_riot)
SRC := $(if $(filter ztimer_usec,$(USEMODULE)),$(notdir $(_sources)))
vpath %.c $(dir $(_sources))

_sleeps := $(filter %/weak_sleep.h,$(CFLAGS))
CFLAGS += $(if $(_sleeps),-DTARE_PRECISE_SLEEPS)

_leads := $(filter-out %=0,$(filter -DTARE_USEC_LEAD_%,$(CFLAGS)))
ifeq (,$(_leads)$(filter tare_probe,$(USEMODULE)))
  ifneq (,$(_sleeps)$(shell grep -ls TARE_USEC_LEAD_ $(APPDIR)/*.c $(APPDIR)/*.cpp))
    $(shell echo 'tare: no leads, so precise waits are late. Calibrate and run `make tare-gen`' >&2)
  endif
endif

include $(RIOTBASE)/Makefile.base
