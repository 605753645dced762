# The firmware, as interface targets: their sources compile with the flags of whoever links them.
#   Tare::port_<port>    a board, with Tare::timer     Tare::probe          the probe's core
#   Tare::timer          the timer service             Tare::probe_<port>   the rest of its probe
#   Tare::precise_<port> precise waits on it           Tare::precise        their core, unbound
if(TARGET Tare::timer)
  return()
endif()

# Makes the target Tare::<part> of each line of a parts.mk.
function(_tare_add_parts list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(READ ${list} text)
  string(REPLACE "\\\n" " " text "${text}")
  string(REGEX MATCHALL "tare_part\\.[^\n]+" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX MATCHALL "[^ ]+" words "${line}")
    list(POP_FRONT words name equals folder)
    string(REPLACE "tare_part." "Tare::" name ${name})
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder})
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    # Not as system headers, which would hide warnings and break C++ on AVR.
    set_target_properties(${name} PROPERTIES IMPORTED_NO_SYSTEM ON)
    target_include_directories(${name} INTERFACE ${folder})
    foreach(word IN LISTS words)
      if(word MATCHES "\\.c$")
        target_sources(${name} INTERFACE ${folder}/${word})
      elseif(word MATCHES "^-D")
        target_compile_definitions(${name} INTERFACE ${word})
      else()
        string(REGEX REPLACE "^\\+" "Tare::" word ${word})
        target_link_libraries(${name} INTERFACE ${word})
      endif()
    endforeach()
  endforeach()
endfunction()

file(GLOB _tare_files ${CMAKE_CURRENT_LIST_DIR}/ports/*/parts.mk)
foreach(_tare_file ${CMAKE_CURRENT_LIST_DIR}/parts.mk ${_tare_files})
  _tare_add_parts(${_tare_file})
endforeach()

# A port's own functions.
file(GLOB _tare_files ${CMAKE_CURRENT_LIST_DIR}/ports/*/port.cmake)
foreach(_tare_file ${_tare_files})
  include(${_tare_file})
endforeach()
