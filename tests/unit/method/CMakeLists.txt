tare_unit_tests(tare_run)
