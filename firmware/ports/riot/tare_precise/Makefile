# Every application has this module. The linker drops it from one that makes no precise wait.
MODULE = tare_precise

include ../../../sources.mk
_sources := $(call tare_sources,precise_riot)
SRC := $(if $(filter ztimer_usec,$(USEMODULE)),$(notdir $(_sources)))
vpath %.c $(dir $(_sources))

_sleeps := $(filter %/weak_sleep.h,$(CFLAGS))
CFLAGS += $(if $(_sleeps),-DTARE_PRECISE_SLEEPS)

include $(RIOTBASE)/Makefile.base
