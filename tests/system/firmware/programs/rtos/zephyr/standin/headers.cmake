# Writes Zephyr's headers into ${generated}, and sets the options of prj.conf as variables too.
foreach(name kernel init drivers/counter drivers/uart drivers/clock_control/nrf_clock_control
        shell/shell)
  file(CONFIGURE OUTPUT ${generated}/zephyr/${name}.h CONTENT "#include \"standin.h\"\n")
endforeach()
set(defines "")
file(STRINGS ${APPLICATION_SOURCE_DIR}/prj.conf lines REGEX "^CONFIG_")
foreach(line IN LISTS lines)
  string(REGEX MATCH "^([^=]+)=(\"?([^\"]*)\"?)" line "${line}")
  set(${CMAKE_MATCH_1} ${CMAKE_MATCH_3})
  string(APPEND defines "#undef ${CMAKE_MATCH_1}\n#define ${CMAKE_MATCH_1} ${CMAKE_MATCH_2}\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/autoconf.h CONTENT "${defines}")
