tare_unit_tests(tare_precise_static -pthread -Wl,--wrap=prctl)
