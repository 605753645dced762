# Lays out each port's precise waits as one flat folder, for `tare vendor` to copy.

# Adds the files of a part, and of those that it uses, to the caller's `files`.
function(tare_part_files part)
  get_target_property(folder ${part} INTERFACE_INCLUDE_DIRECTORIES)
  get_property(sources TARGET ${part} PROPERTY INTERFACE_SOURCES)
  get_property(used TARGET ${part} PROPERTY INTERFACE_LINK_LIBRARIES)
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h)
  list(APPEND files ${sources} ${headers})
  foreach(other IN LISTS used)
    tare_part_files(${other})
  endforeach()
  set(files ${files} PARENT_SCOPE)
endfunction()

set(vendor ${PROJECT_BINARY_DIR}/share/tare/vendor)
file(REMOVE_RECURSE ${vendor})
foreach(port avr cmsis freertos nrf51 pico posix riscv stm32)
  set(files)
  tare_part_files(Tare::precise_${port})
  if(TARGET Tare::port_${port})
    tare_part_files(Tare::port_${port})
  endif()
  list(FILTER files EXCLUDE REGEX "/tare_(port|system_facts|avr_witness)\\.h$") # The probe's.
  foreach(file IN LISTS files)
    # Names such as timer.c would clash with an application's objects.
    cmake_path(GET file FILENAME name)
    string(REGEX REPLACE "^(tare_)?(.*\\.c)$" "tare_\\2" name ${name})
    if(NOT EXISTS ${vendor}/${port}/${name}) # The first wins, as on an include path.
      configure_file(${file} ${vendor}/${port}/${name} COPYONLY)
    endif()
  endforeach()
endforeach()
install(DIRECTORY ${vendor} DESTINATION ${data})
