tare_unit_tests(tare_gen)
