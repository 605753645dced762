add_executable(time_waits time_waits.c)
target_link_libraries(time_waits PRIVATE Tare::precise_shared)
