cmake_minimum_required(VERSION 3.20)
project(example C)
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)

find_package(Tare REQUIRED)

add_executable(example example.c)
target_link_libraries(example PRIVATE Tare::port_avr)

# A probe with the application's own flags, and the constants that were measured with it.
tare_add_probe(probe FOR example BOARD ${MCU})
tare_bake(example BOARD ${MCU} ALLOW simulator)

# The same with precise waits. No lead can make those early, so it builds even with no profile.
add_executable(precise EXCLUDE_FROM_ALL example.c)
target_compile_definitions(precise PRIVATE PRECISE)
target_link_libraries(precise PRIVATE Tare::port_avr Tare::precise_avr)
tare_bake(precise BOARD ${MCU} ALLOW simulator LEADS_ONLY)

# A periodic job, both ways.
add_executable(periodic EXCLUDE_FROM_ALL periodic.c)
target_link_libraries(periodic PRIVATE Tare::port_avr)
add_executable(precise_periodic EXCLUDE_FROM_ALL periodic.c)
target_compile_definitions(precise_periodic PRIVATE PRECISE)
target_link_libraries(precise_periodic PRIVATE Tare::port_avr Tare::precise_avr)
tare_bake(precise_periodic BOARD ${MCU} ALLOW simulator LEADS_ONLY)
