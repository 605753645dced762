# One board's ready-made probe, as a project of its own because it has its own compiler.
cmake_minimum_required(VERSION 3.20)
project(tare_probe C)

include(../../targets.cmake)
include(../../facts/TareFacts.cmake)

add_executable(probe)
set_target_properties(probe PROPERTIES SUFFIX .elf C_STANDARD 11)
target_link_libraries(probe PRIVATE Tare::probe_${TARE_PORT})
target_compile_definitions(probe PRIVATE TARE_BOARD="${TARE_BOARD}")
target_compile_options(probe PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${TARE_WERROR}>:-Werror>)
tare_probe_facts(probe FACTS ${TARE_FACTS})

if(CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET probe POST_BUILD VERBATIM
    COMMAND ${CMAKE_OBJCOPY} -O ihex $<TARGET_FILE:probe> probe.hex)
endif()
