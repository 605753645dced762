add_executable(import_file import_file.c)
tare_test_of(import_file tare_import)
