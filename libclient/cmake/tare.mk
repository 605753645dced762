# Timer constants for a build by GNU Make. Set TARE_BOARD, include this, and have whatever includes
# "tare_constants.h" depend on $(TARE_HEADER) and compile with $(TARE_INCLUDES). The build's facts
# come from CC, CPPFLAGS, CFLAGS, TARGET_ARCH and LDFLAGS. See baking.md for the other variables.
#
#   make tare-probe     the probe, with the same flags; it needs no profile
#   make tare-update    take the lab's values into TARE_LOCK
#   make tare-check     fail if those are unsafe or stale

tare_here := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
tare_goal := $(.DEFAULT_GOAL)
include $(firstword $(wildcard $(tare_here)/firmware/sources.mk) $(tare_here)/../../firmware/sources.mk)

TARE ?= $(firstword $(wildcard $(tare_here)/../../bin/tare) tare)
TARE_DIR ?= build/tare
TARE_HEADER ?= $(TARE_DIR)/tare_constants.h
TARE_PROBE ?= $(TARE_DIR)/probe.elf

tare_probe_part = $(if $(TARE_PORT),$(if $(tare_part.probe_$(TARE_PORT)),probe_$(TARE_PORT),$(error \
    There is no port named $(TARE_PORT))),probe)
TARE_SOURCES = $(if $(tare_probe_part),$(call tare_sources,port_$(TARE_PORT)))
TARE_START_SOURCES = $(call tare_sources,start_$(TARE_PORT))
TARE_INCLUDES = -I$(dir $(TARE_HEADER)) $(call tare_includes,port_$(TARE_PORT) start_$(TARE_PORT))
TARE_PRECISE_SOURCES = $(filter-out $(call tare_sources,board),$(call tare_sources,precise_$(TARE_PORT)))
TARE_PRECISE_INCLUDES = $(call tare_includes,precise_$(TARE_PORT))
tare_system = $(wildcard $(TARE_FIRMWARE)/ports/$(TARE_PORT)/tare_system_facts.h)

# The timer's path. A system's port is built from the whole application, which is not all on it.
TARE_TIMER_CODE ?= $(if $(tare_system),,$(wildcard $(TARE_PROBE_EXTRA)))
tare_code = $(filter %.c %.cc %.cpp %.cxx,$(if $(tare_system),,$(TARE_SOURCES)) $(TARE_TIMER_CODE))
tare_code_flags += $(filter -O% -f% -m% -D%,$(LDFLAGS)) $(call tare_includes,probe) \
    -DTARE_BOARD='"$(tare_board)"'

tare_on = $(filter-out 0 no NO off OFF,$(1))
tare_board = $(or $(strip $(TARE_BOARD)),$(error Set TARE_BOARD))
tare_lock = $(or $(TARE_LOCK),$(error Set TARE_LOCK))
tare_flags = $(CPPFLAGS) $(CFLAGS) $(TARGET_ARCH)
tare_client = $(TARE) $(if $(TARE_URL),--url '$(TARE_URL)')
tare_gen = $(tare_client) gen $(tare_board) --format c -o $(TARE_HEADER) \
    --facts $(TARE_DIR)/facts.txt $(addprefix --clock=,$(TARE_CLOCK)) \
    $(addprefix --allow=,$(TARE_ALLOW)) $(addprefix --conv=,$(TARE_CONV)) \
    $(addprefix --cover=,$(TARE_COVER)) $(if $(call tare_on,$(TARE_LONE)),--lone) \
    $(if $(call tare_on,$(TARE_LEADS_ONLY)),--leads-only)

.PHONY: tare-always tare-probe tare-update tare-check

# These two run every time, and leave their files alone unless something changed.
$(TARE_DIR)/facts.txt: tare-always
	@$(if $(tare_system),mkdir -p $(@D) && $(CC) $(tare_flags) $(TARE_INCLUDES) \
	    -MD -MF $(@D)/system.deps -E -x c $(tare_system) -o $(@D)/system.i)
	@mkdir -p $(@D) && for source in $(tare_code); do sh $(TARE_FIRMWARE)/facts/tare-code.sh \
	    $(CC) $(tare_flags) $(TARE_INCLUDES) $(tare_code_flags) -o $(@D)/sum $$source && \
	    cat $(@D)/sum || exit; done >$(@D)/sums
	@sh $(TARE_FIRMWARE)/facts/tare-facts.sh -o $@ -H $(TARE_DIR)/tare_facts.h $(TARE_FACTS) \
	    -c $(@D)/sums $(if $(tare_system),-s $(@D)/system.i) -- $(CC) $(tare_flags) -- $(LDFLAGS)

$(TARE_HEADER): $(TARE_DIR)/facts.txt tare-always
	@$(tare_gen) $(if $(TARE_LOCK),--lock $(TARE_LOCK)) \
	    $(if $(call tare_on,$(TARE_OFFLINE)),--offline) \
	    $(if $(call tare_on,$(TARE_UNCALIBRATED)),--uncalibrated)

tare-update: $(TARE_DIR)/facts.txt
	@$(tare_gen) --lock $(tare_lock) --update

tare-check:
	@$(tare_client) check --lock $(tare_lock)

tare-probe: $(TARE_PROBE)

# In one step, so LDFLAGS change its code, as they may the application's. If they slow it down and
# the application is compiled apart from its link, the constants would be too large.
$(TARE_PROBE): $(TARE_DIR)/facts.txt tare-always
	@mkdir -p $(@D)
	@! grep '^opt=.* link:' $< || echo 'tare: LDFLAGS generate other code than CFLAGS.' \
	    'Unless the application is built in one step, put them in CFLAGS too.' >&2
	@! grep -q '^opt=.* link:-O[01gsz]' $< || \
	    { echo 'tare: give CFLAGS and LDFLAGS the same -O, or timers could fire early' >&2; exit 1; }
	$(CC) $(tare_flags) $(LDFLAGS) -I$(TARE_DIR) $(TARE_INCLUDES) $(call tare_includes,$(tare_probe_part)) \
	    -DTARE_BOARD='"$(tare_board)"' $(call tare_sources,$(tare_probe_part)) $(TARE_PROBE_EXTRA) \
	    $(LDLIBS) -o $@
	@sh $(TARE_FIRMWARE)/facts/tare-stamp.sh $@

.DEFAULT_GOAL := $(tare_goal)
