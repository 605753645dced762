tare_unit_tests(tare_wire)
