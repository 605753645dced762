cmake_minimum_required(VERSION 3.20)
project(application C)
find_package(Tare REQUIRED)

add_compile_options(-O2 -Wall -Wextra -Wshadow -Werror)
add_library(freertos_config INTERFACE)
target_include_directories(freertos_config SYSTEM INTERFACE .)
add_subdirectory(../standin kernel)

add_executable(app main.c board.c)
target_compile_definitions(app PRIVATE WITH_COMPARE)
target_link_libraries(app PRIVATE freertos_kernel Tare::runtime Tare::port_freertos)
tare_bake(app BOARD mps2 CLOCK usec tick ALLOW emulator)
tare_add_probe(probe FOR app SOURCES $<TARGET_PROPERTY:app,SOURCES>)
