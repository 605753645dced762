tare_unit_tests(tare_precise_static -pthread)
target_link_options(precise_posix_test_binding PRIVATE LINKER:--wrap=prctl)
# After a thread is cancelled, ASan takes its own call of sigaltstack() for an overflow.
set_tests_properties(precise_posix/test_binding PROPERTIES ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0)
