set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(fuzz_support STATIC support.c)
tare_test_of(fuzz_support tare_import)

# tare_fuzz(<name> <source> <seeds> <runs> <subject>) makes fuzz_<name>, and a short test of it
# that always takes the same course. The seeds are a folder under tests/fixtures.
function(tare_fuzz name source seeds runs subject)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  tare_test_of(fuzz_${name} ${subject})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fixtures/${seeds}/*)
  list(JOIN inputs , inputs)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} -seed=1 -runs=${runs} -max_len=4096 -timeout=60
           -verbosity=0 -seed_inputs=${inputs})
endfunction()

# Text finds its own reader, so these differ in the seeds that lead there.
foreach(reader ztimer usleep ondemand cyclictest cyclictest_json gravity timerlat latency table
        saleae vcd)
  tare_fuzz(${reader} fuzz_text.c ${reader} 1500 tare_import)
endforeach()
tare_fuzz(sigrok fuzz_sigrok.c sigrok 1500 tare_import)
tare_fuzz(lines fuzz_lines.c gravity 5000 tare_import)
tare_fuzz(riot_dialect fuzz_riot_dialect.c ztimer 1500 tare_dialect)
tare_fuzz(wire fuzz_wire.c wire 15000 tare_dialect)
