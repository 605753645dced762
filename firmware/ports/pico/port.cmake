set_property(TARGET Tare::port_pico PROPERTY TARE_TIMER_PATTERN
             "/(pico_time/time|hardware_timer/timer|pico_sync/lock_core|pico_util/pheap)[.]c$")

# tare_add_pico_probe(<name> FOR <target>)
#
# Adds <target> once more, with TARE_PROBE defined and with its settings of the SDK.
function(tare_add_pico_probe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOR "")
  _tare_check_call(tare_add_pico_probe "${arg_FOR}")
  tare_add_probe(${name} FOR ${arg_FOR} PORT pico SOURCES $<TARGET_PROPERTY:${arg_FOR},SOURCES>)
  # pico_add_extra_outputs() defines this for each program.
  set_property(TARGET ${name} PROPERTY COMPILE_DEFINITIONS
    "$<FILTER:$<TARGET_PROPERTY:${arg_FOR},COMPILE_DEFINITIONS>,EXCLUDE,^PICO_TARGET_NAME=>")
  _tare_defer(_tare_finish_pico_probe ${name} ${arg_FOR})
endfunction()

function(_tare_finish_pico_probe name target)
  foreach(setting BINARY_TYPE LINKER_SCRIPT BOOT_STAGE2 STDIO_UART STDIO_USB STDIO_RTT
          STDIO_SEMIHOSTING BIT_OPS_IMPL DIVIDER_IMPL DOUBLE_IMPL FLOAT_IMPL INT64_OPS_IMPL
          MEM_OPS_IMPL PRINTF_IMPL)
    get_property(value TARGET ${target} PROPERTY PICO_TARGET_${setting})
    set_property(TARGET ${name} PROPERTY PICO_TARGET_${setting} ${value})
  endforeach()
  pico_add_extra_outputs(${name}) # Last, so that its map file wins over the application's.
endfunction()
