# The core is compiled for its counter, so each counter is a program: <rate>_<bits>_<service clock>.
set(core ${PROJECT_SOURCE_DIR}/firmware/precise)
foreach(counter 2000000_16_1 2000000_16_0 250000_16_1 32768_24_0 2730001_16_1 168000000_24_1
        16000000_32_0 1000000000_64_0)
  string(REPLACE _ ";" fields ${counter})
  list(POP_FRONT fields hz bits has_clock)
  add_executable(precise_${counter} test_precise.c ${core}/tare_precise.c)
  target_include_directories(precise_${counter} PRIVATE . ${core})
  target_compile_definitions(precise_${counter} PRIVATE TARE_PRECISE_HZ=${hz}
                             TARE_PRECISE_BITS=${bits} HAS_CLOCK=${has_clock})
  target_link_libraries(precise_${counter} PRIVATE tare_unit)
  add_test(NAME precise/${counter} COMMAND precise_${counter})
endforeach()
