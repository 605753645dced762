tare_unit_tests(tare_json)
