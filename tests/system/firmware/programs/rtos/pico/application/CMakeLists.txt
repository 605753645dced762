cmake_minimum_required(VERSION 3.20)
project(application C)
find_package(Tare REQUIRED)
add_compile_options(-O2 -Wall -Wextra -Wshadow -Werror)

# As in the SDK, its sources compile as part of each program.
add_library(pico_stdlib INTERFACE)
target_sources(pico_stdlib INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/../standin/sdk.c)
target_include_directories(pico_stdlib SYSTEM INTERFACE ../standin)
target_link_libraries(pico_stdlib INTERFACE Tare::runtime)
target_compile_definitions(pico_stdlib INTERFACE
  PICO_COPY_TO_RAM=$<BOOL:$<TARGET_PROPERTY:PICO_TARGET_BINARY_TYPE>>)
function(pico_add_extra_outputs target)
  target_compile_definitions(${target} PRIVATE PICO_TARGET_NAME="${target}")
endfunction()

include(tare_pico.cmake OPTIONAL)
add_executable(app main.c)
set_property(TARGET app PROPERTY PICO_TARGET_BINARY_TYPE copy_to_ram)
target_link_libraries(app pico_stdlib Tare::port_pico)
pico_add_extra_outputs(app)
tare_bake(app BOARD pico ALLOW emulator)
tare_add_pico_probe(probe FOR app)

add_executable(contexts EXCLUDE_FROM_ALL contexts.c)
target_link_libraries(contexts pico_stdlib Tare::port_pico)
