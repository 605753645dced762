# tare as an application of NuttX. Once the system is built and calibrated, in this folder:
#
#   make tare-gen       take the lab's constants into tare.lock and the header
#   make tare-kconfig   write tare.config, with the value for CONFIG_TIMER_ADJUST_USEC
#   make tare-check     fail if the lab finds tare.lock unsafe or stale
APPDIR ?= $(abspath ..)
TOPDIR ?= $(abspath $(APPDIR)/../nuttx)
include $(APPDIR)/Make.defs

ifneq ($(CONFIG_TARE),)
-include $(TOPDIR)/.version
unquoted = $(subst ",,$(1))

# The options that are on, of those that add to the path of a timer or a task switch.
options := CONFIG_HRTIMER% CONFIG_SCHED_TICKLESS% CONFIG_SCHED_CRITMONITOR CONFIG_SCHED_IRQMONITOR \
    CONFIG_SCHED_INSTRUMENTATION% CONFIG_SCHED_CPULOAD_%CLK CONFIG_SCHED_SPORADIC CONFIG_SMP CONFIG_PM \
    CONFIG_CLOCK_TIMEKEEPING CONFIG_DEBUG_ASSERTIONS CONFIG_ARCH_FPU CONFIG_ARCH_LAZYFPU \
    CONFIG_PRIORITY_INHERITANCE CONFIG_CANCELLATION_POINTS
on := $(foreach option,$(filter $(options),$(.VARIABLES)),$(if $(filter y,$($(option))),$(option)))
on += $(if $(filter-out 0,$(CONFIG_RR_INTERVAL)),RR)

TARE_BOARD ?= $(call unquoted,$(or $(CONFIG_ARCH_BOARD),$(CONFIG_ARCH_BOARD_CUSTOM_NAME)))
TARE_DIR := generated
TARE_LOCK ?= tare.lock
TARE_CLOCK := $(sort usec $(call unquoted,$(CONFIG_TARE_ADJUSTED_CLOCKS)))
TARE_LEADS_ONLY := $(if $(call unquoted,$(CONFIG_TARE_ADJUSTED_CLOCKS)),0,1)
override TARE_FACTS += os=nuttx os_version=$(call unquoted,$(CONFIG_VERSION_STRING)-$(CONFIG_VERSION_BUILD)) \
    usec_per_tick=$(CONFIG_USEC_PER_TICK) timer_adjust_usec=$(CONFIG_TIMER_ADJUST_USEC) \
    counter_hz=$(if $(filter-out 0 0x0,$(CONFIG_TARE_COUNTER_ADDRESS)),$(CONFIG_TARE_COUNTER_HZ)) \
    'modules=$(sort $(on:CONFIG_%=%))'
# The kernel's part of a timer's path, compiled as the kernel is.
override TARE_TIMER_CODE += $(wildcard $(addprefix $(TOPDIR)/,$(addsuffix .c, \
    $(addprefix sched/,wdog/wd_start irq/irq_dispatch clock/clock_systime_ticks signal/sig_nanosleep \
        sched/sched_sleep sched/sched_addreadytorun sched/sched_removereadytorun \
        sched/sched_processtick$(if $(CONFIG_SCHED_TICKLESS),less) \
        $(if $(CONFIG_HRTIMER),hrtimer/hrtimer_start hrtimer/hrtimer_process)) \
    $(if $(CONFIG_ALARM_ARCH),drivers/timers/arch_alarm) \
    $(if $(CONFIG_TIMER_ARCH),drivers/timers/arch_timer))))
include $(firstword $(wildcard $(TARE_FIRMWARE)/../tare.mk) $(TARE_FIRMWARE)/../libclient/cmake/tare.mk)
# Without LDFLAGS, which here are for ld, not for the compiler.
tare_code_flags := -D__KERNEL__ -I$(TOPDIR)/sched

sources := $(call tare_sources,precise_nuttx)
ifneq ($(CONFIG_TARE_PROBE),)
PROGNAME := tare
PRIORITY := $(CONFIG_TARE_PROBE_PRIORITY)
STACKSIZE := 4096
MAINSRC := main.c
sources += $(call tare_sources,probe) clocks.c
CFLAGS += -I. $(call tare_includes,probe) -DTARE_BOARD='"$(TARE_BOARD)"'
endif
CSRCS := $(notdir $(sources))
VPATH := $(sort $(dir $(sources)))
DEPPATH := $(addprefix --dep-path ,$(VPATH))

context depend:: $(TARE_HEADER)

distclean::
	rm -rf $(TARE_DIR)

# These take the facts of the last build: NuttX's flags are whole only under its top Makefile.
.PHONY: tare-gen tare-kconfig
tare-gen:
	@$(tare_gen) --lock $(TARE_LOCK) --update

tare-kconfig:
	@$(tare_client) gen $(TARE_BOARD) --clock wdog --format nuttx --facts $(TARE_DIR)/facts.txt \
	    $(addprefix --allow=,$(TARE_ALLOW)) -o tare.config
endif

include $(APPDIR)/Application.mk
