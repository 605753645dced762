add_subdirectory(sim)
add_subdirectory(ports/posix)

# The sources that users compile. The lists that build the ready-made images stay behind.
set(data ${CMAKE_INSTALL_DATADIR}/tare)
install(FILES parts.mk targets.cmake sources.mk DESTINATION ${data}/firmware)
install(DIRECTORY facts wire probe timer precise ports DESTINATION ${data}/firmware
        REGEX "/(wire|bare|posix)/CMakeLists.txt$" EXCLUDE PATTERN images.cmake EXCLUDE)
include(targets.cmake)
include(vendor.cmake)

if(NOT TARE_FIRMWARE)
  return()
endif()
include(ExternalProject)

# tare_image(<board> PORT <port> [COMPILER <program>] [OPTIONS <cmake option>...])
# builds firmware/<board>/probe.elf, with the port's toolchain.cmake if COMPILER names a cross
# compiler. A board whose compiler is not installed is left out.
function(tare_image board)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PORT;COMPILER" OPTIONS)
  if(arg_COMPILER)
    find_program(TARE_COMPILER_${arg_PORT} ${arg_COMPILER})
    if(NOT TARE_COMPILER_${arg_PORT})
      message(STATUS "No ${arg_COMPILER}: the probe for ${board} is left out")
      return()
    endif()
    list(APPEND arg_OPTIONS
         -DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_SOURCE_DIR}/ports/${arg_PORT}/toolchain.cmake)
  endif()
  set(folder ${PROJECT_BINARY_DIR}/firmware/${board})
  ExternalProject_Add(probe_${board}
    SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/ports/bare BINARY_DIR ${folder}
    CMAKE_ARGS -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
               -DTARE_WERROR=${TARE_WERROR} -DTARE_PORT=${arg_PORT} -DTARE_BOARD=${board}
               ${arg_OPTIONS}
    BUILD_ALWAYS ON INSTALL_COMMAND "")
  if(arg_COMPILER)
    install(FILES ${folder}/probe.elf ${folder}/probe.hex
            DESTINATION ${data}/images/${board})
  endif()
endfunction()

file(GLOB image_lists CONFIGURE_DEPENDS ports/*/images.cmake)
foreach(image_list ${image_lists})
  include(${image_list})
endforeach()
