tare_unit_tests(tare_cli)
