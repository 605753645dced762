# The firmware's parts, for plain Make: $(call tare_sources,PART...) and $(call tare_includes,PART...)
# give those of the parts and of all that they use. parts.mk says what a part is.
TARE_FIRMWARE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
include $(TARE_FIRMWARE)/parts.mk $(wildcard $(TARE_FIRMWARE)/ports/*/parts.mk)

tare_unique = $(if $(1),$(firstword $(1)) $(call tare_unique,$(filter-out $(firstword $(1)),$(1))))
tare_used = $(foreach part,$(1),$(if $(tare_part.$(part)),$(part)) \
    $(call tare_used,$(patsubst +%,%,$(filter +%,$(tare_part.$(part))))))
tare_folder = $(TARE_FIRMWARE)/$(firstword $(tare_part.$(1)))

tare_sources = $(strip $(call tare_unique,$(strip $(foreach part,$(call tare_used,$(1)), \
    $(addprefix $(call tare_folder,$(part))/,$(filter %.c,$(tare_part.$(part))))))))
tare_includes = $(strip $(call tare_unique,$(strip $(foreach part,$(call tare_used,$(1)), \
    -I$(call tare_folder,$(part)) $(filter -%,$(tare_part.$(part)))))))
