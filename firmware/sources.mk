# The firmware's sources, for plain Make. Each port adds its own in ports/<port>/port.mk.
TARE_FIRMWARE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

TARE_TIMER_SOURCES := $(TARE_FIRMWARE)/timer/tare_timer.c
TARE_TIMER_INCLUDES := -I$(TARE_FIRMWARE)/timer -I$(TARE_FIRMWARE)/ports/bare
TARE_PROBE_SOURCES := $(addprefix $(TARE_FIRMWARE)/,wire/wire.c wire/plan.c probe/probe.c probe/measure.c)
TARE_PROBE_INCLUDES := -I$(TARE_FIRMWARE)/wire -I$(TARE_FIRMWARE)/probe
TARE_PROBE_BARE_SOURCES := $(TARE_FIRMWARE)/ports/bare/port.c
TARE_PRECISE_CORE_SOURCES := $(TARE_FIRMWARE)/precise/tare_precise.c
TARE_PRECISE_CORE_INCLUDES := -I$(TARE_FIRMWARE)/precise
TARE_PRECISE_BARE_INCLUDES := $(TARE_PRECISE_CORE_INCLUDES) -I$(TARE_FIRMWARE)/precise/bare

include $(wildcard $(TARE_FIRMWARE)/ports/*/port.mk)
