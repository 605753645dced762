add_executable(import_file import_file.c)
target_link_libraries(import_file PRIVATE tare_import)
