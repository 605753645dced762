tare_unit_tests(tare_store PkgConfig::SQLITE)
