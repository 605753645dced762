# The firmware, as interface targets: their sources compile with the flags of whoever links them.
#   Tare::port_<port>    a board, with Tare::timer     Tare::probe          the probe's core
#   Tare::timer          the timer service             Tare::probe_<port>   the rest of its probe
#   Tare::precise_<port> precise waits on it           Tare::precise        their core, unbound
if(TARGET Tare::timer)
  return()
endif()

# tare_firmware_part(<name> <folder> <source>... [USES <part>...])
function(tare_firmware_part name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" USES)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder})
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND ${folder}/)
  list(TRANSFORM arg_USES PREPEND Tare::)
  add_library(Tare::${name} INTERFACE IMPORTED GLOBAL)
  # Not as system headers, which would hide warnings and break C++ on AVR.
  set_target_properties(Tare::${name} PROPERTIES IMPORTED_NO_SYSTEM ON)
  target_sources(Tare::${name} INTERFACE ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(Tare::${name} INTERFACE ${folder})
  target_link_libraries(Tare::${name} INTERFACE ${arg_USES})
endfunction()

tare_firmware_part(wire wire wire.c plan.c)
tare_firmware_part(timer timer tare_timer.c)
tare_firmware_part(probe probe probe.c measure.c USES wire)
tare_firmware_part(board ports/bare USES timer)
tare_firmware_part(probe_bare ports/bare port.c USES probe board)
tare_firmware_part(precise precise tare_precise.c)
tare_firmware_part(precise_bare precise/bare USES precise board)

file(GLOB _tare_ports ${CMAKE_CURRENT_LIST_DIR}/ports/*/port.cmake)
foreach(_tare_port ${_tare_ports})
  include(${_tare_port})
endforeach()
