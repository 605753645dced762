add_library(tare_timer STATIC ${PROJECT_SOURCE_DIR}/firmware/timer/tare_timer.c)
target_include_directories(tare_timer PUBLIC ${PROJECT_SOURCE_DIR}/firmware/timer)
tare_unit_tests(tare_timer)
