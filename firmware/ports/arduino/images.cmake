# The Arduino library, as build/arduino/Tare and Tare.zip. It is only sources, so it needs no compiler.
set(arduino ${CMAKE_CURRENT_LIST_DIR})
set(library ${PROJECT_BINARY_DIR}/arduino/Tare)
set(library_files)

# tare_library_file(<source> <path in the library> <COPYONLY or @ONLY>)
macro(tare_library_file source path how)
  configure_file(${source} ${library}/${path} ${how})
  list(APPEND library_files ${library}/${path})
endmacro()

tare_library_file(${arduino}/library.properties.in library.properties @ONLY)
tare_library_file(${arduino}/library.json.in library.json @ONLY)
tare_library_file(${arduino}/Tare.h src/Tare.h COPYONLY)
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${arduino} ${arduino}/examples/*/*)
foreach(example ${examples})
  tare_library_file(${arduino}/${example} ${example} COPYONLY)
endforeach()

# In a subfolder, off the sketch's include path: where case is ignored, wire.h would hide Wire.h.
file(GLOB common CONFIGURE_DEPENDS ${arduino}/tare_*.h ports/avr/tare_avr_*.h
     ports/cortex_m/tare_cortex_m.h wire/*.[ch] probe/*.h precise/*.h)
foreach(source ${common})
  cmake_path(GET source FILENAME name)
  tare_library_file(${source} src/tare/${name} COPYONLY)
endforeach()

# What depends on the timer is compiled once for each: see tare_choice.h.
file(GLOB precise_sources CONFIGURE_DEPENDS precise/*.c ${arduino}/*.c)
list(REMOVE_ITEM precise_sources ${arduino}/port.c)
set(probe_sources probe/probe.c probe/measure.c probe/pace.c ${arduino}/port.c)
foreach(part precise probe)
  set(includes "")
  foreach(source ${${part}_sources})
    cmake_path(GET source STEM name)
    tare_library_file(${source} src/tare/${name}.inc COPYONLY)
    string(APPEND includes "#include \"${name}.inc\"\n")
  endforeach()
  foreach(timer 0 1 3 4 5)
    tare_library_file(${arduino}/for_timer.c.in src/tare/${part}_timer${timer}.c @ONLY)
  endforeach()
endforeach()

# The builder compiles whatever it finds, so nothing of an earlier build may stay.
file(GLOB_RECURSE leftovers ${library}/*)
list(REMOVE_ITEM leftovers ${library_files})
if(leftovers)
  file(REMOVE ${leftovers} ${library}.zip)
endif()

add_custom_command(OUTPUT ${library}.zip DEPENDS ${library_files}
  COMMAND ${CMAKE_COMMAND} -E tar cf Tare.zip --format=zip Tare
  WORKING_DIRECTORY ${library}/.. VERBATIM)
add_custom_target(arduino_library ALL DEPENDS ${library}.zip)
install(FILES ${library}.zip DESTINATION ${data}/arduino)
