tare_folder(tare_profile USES tare_base tare_stats tare_json m)
set_source_files_properties(profile_json.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
