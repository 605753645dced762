tare_unit_tests(tare_link)
