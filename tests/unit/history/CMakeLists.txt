# The method, the store and the verdict together.
tare_unit_tests(tare_store tare_method tare_wire PkgConfig::SQLITE)
target_sources(history_test_history PRIVATE ../method/plant.c ../store/fixture.c)
target_include_directories(history_test_history PRIVATE ../method ../store)
