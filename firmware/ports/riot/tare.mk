# tare for a RIOT application. Include this just before RIOT's Makefile.include, or name it in
# RIOT_MAKEFILES_GLOBAL_PRE. docs/riot.md has the variables.
#
#   make TARE_PROBE=1 flash    the application with the probe in it
#   make tare-gen              bakes this build's constants into $(TARE_BAKED)
#   make                       takes them, and stops if they are another build's
#   make tare-check            also asks the lab whether they are unsafe or stale
#   make TARE_PRECISE=1        makes each ztimer_sleep(ZTIMER_USEC, ...) a precise wait
ifndef TARE_RIOT
TARE_RIOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
TARE ?= tare
TARE_BAKED ?= tare/$(BOARD)
override TARE_BAKED := $(abspath $(TARE_BAKED))

ifneq (,$(filter-out 0 1 alone,$(TARE_PROBE)))
  $(error TARE_PROBE is 0, 1 or alone, not "$(TARE_PROBE)")
endif
ifeq (command line,$(origin EXTERNAL_MODULE_DIRS))
  override EXTERNAL_MODULE_DIRS += $(TARE_RIOT)
else
  EXTERNAL_MODULE_DIRS += $(TARE_RIOT)
endif
USEMODULE += tare_precise
ifneq (,$(filter 1 alone,$(TARE_PROBE)))
  USEMODULE += tare_probe
  BUILDDEPS += tare-facts
else ifneq (,$(wildcard $(TARE_BAKED)/adjust.mk))
  BUILDDEPS += tare-same-build
endif
-include $(TARE_BAKED)/adjust.mk

# No facts: what the probe may pull in (with the probe or without), and what no timer can notice.
_tare_inert := tare_probe tare_precise stdin stdio_available stdio_%_rx isrpipe tsrb periph_wdt \
    auto_init% periph_init% preprocessor% periph_gpio_ll_%
_tare_defines = $(filter-out -DCONFIG_ZTIMER_USEC_ADJUST_%, \
    $(filter -DDEVELHELP -DNDEBUG -DCONFIG_ZTIMER_% -DXTIMER_% -DSCHED_%,$(CFLAGS)))
# Only under LTO does the link generate code.
_tare_link = $(if $(filter -flto%,$(CFLAGS) $(LTOFLAGS)),$(filter -O% -f%,$(LINKFLAGS)))
_tare_facts = $(BINDIR)/tare_facts/facts
# The folders that hold the timer's path. RIOT builds them once more, through code.sh. Sums
# that another version of the scripts has left are not used.
_tare_scripts := $(shell cat $(TARE_RIOT)/code.sh $(TARE_RIOT)/../../facts/tare-code.sh | cksum)
_tare_code = $(BINDIR)/tare_facts/code-$(firstword $(_tare_scripts))
_tare_timer_dirs = $(dir $(wildcard $(addsuffix /Makefile,$(RIOTCPU)/$(CPU) $(RIOTBASE)/core \
    $(addprefix $(RIOTBASE)/sys/,$(filter ztimer xtimer frac pm_layered sched%,$(USEMODULE))))))
_tare_sums = $$(ls $(BASELIBS:%.module=$(_tare_code)/%/*.o) /dev/null 2>/dev/null)

.PHONY: tare-code tare-facts tare-same-build tare-check tare-gen
.SECONDEXPANSION:
# After all else that a compile needs: on nRF and STM32, RIOT first fetches the vendor's headers.
tare-code: $$(filter-out tare-facts tare-same-build,$$(BUILDDEPS))
	$(Q)for dir in $(_tare_timer_dirs); do $(MAKE) -s -C $$dir BINDIR=$(_tare_code) \
	    CCACHE='sh $(TARE_RIOT)/code.sh $(TARE_BAKED)' || { rm -rf $(_tare_code); break; }; done

tare-facts: tare-code
	$(Q)sh $(TARE_RIOT)/facts.sh $(dir $(_tare_facts)) $(RIOTBASE) \
	    $(or $(CPU_MODEL),$(CPU)) '$(sort $(filter-out $(_tare_inert),$(USEMODULE) $(USEPKG)))' \
	    "$$(echo $(sort $(_tare_defines)))" '$(_tare_link)' "$(_tare_sums)" \
	    $(CC) $(CFLAGS) $(LTOFLAGS) $(INCLUDES)

tare-same-build: tare-facts
	$(Q)awk -v adjusts="$$(grep -e '-DTARE_BAKED=.*[1-9]' $(TARE_BAKED)/adjust.mk)" \
	    -f $(TARE_RIOT)/stale.awk $(TARE_BAKED)/facts $(_tare_facts) >&2 \
	    $(if $(filter warn,$(TARE_STALE)),|| true)

tare-check: $(TARE_BAKED)/constants.lock tare-same-build
	$(Q)$(TARE) check --lock $<

$(TARE_BAKED)/constants.lock:
	@echo 'tare: $(TARE_BAKED) does not say which profile it has: run `make tare-gen`' >&2; false

tare-gen: tare-facts
	$(Q)$(TARE) gen $(BOARD) --format riot --facts $(_tare_facts) -o $(TARE_BAKED) $(TARE_GEN_FLAGS)
endif
