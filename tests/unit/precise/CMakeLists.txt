# The core is compiled for its binding, so each is a program: <rate>_<bits>_<how it wakes>.
set(core ${PROJECT_SOURCE_DIR}/firmware/precise)
file(GLOB core_sources CONFIGURE_DEPENDS ${core}/*.c)
foreach(binding 2000000_16_SMALL 115200_16_SMALL 2000000_16_COMPARE 250000_16_SYSTEM 32768_24_SYSTEM
        2730001_16_COMPARE 168000000_24_COMPARE 16000000_32_SYSTEM 1000000_32_NONE
        2000000_16_TICK 1000000000_64_NONE 19200000_56_COMPARE)
  string(REPLACE _ ";" fields ${binding})
  list(POP_FRONT fields hz bits wakes)
  add_executable(precise_${binding} test_precise.c fake.c ${core_sources})
  target_include_directories(precise_${binding} PRIVATE . ${core})
  target_compile_definitions(precise_${binding} PRIVATE TARE_PRECISE_HZ=${hz}
                             TARE_PRECISE_BITS=${bits} WAKES_${wakes})
  target_link_libraries(precise_${binding} PRIVATE tare_unit)
  add_test(NAME precise/${binding} COMMAND precise_${binding})
endforeach()
