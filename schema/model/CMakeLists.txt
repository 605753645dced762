tare_folder(tare_model USES unistring m)
# Every format's test has one signature, and some need only a part of it.
set_source_files_properties(formats.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
