tare_unit_tests(tare_api)
