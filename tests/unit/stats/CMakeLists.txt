tare_unit_tests(tare_stats)
