# The firmware's parts, for CMake (targets.cmake) and Make (sources.mk) alike. Each port lists its
# own in ports/<port>/parts.mk. A line gives the part's folder, which goes on the include path, then
# its sources, +each part that it uses, and its flags.
tare_part.wire = wire wire.c plan.c
tare_part.timer = timer tare_timer.c
tare_part.probe = probe probe.c measure.c pace.c +wire
tare_part.uncalibrated = probe/uncalibrated
tare_part.precise = precise tare_precise.c tare_instant.c tare_time_base.c tare_leads.c \
    tare_schedule.c tare_callbacks.c
