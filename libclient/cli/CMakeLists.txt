tare_folder(tare_cli USES Tare::client_static tare_cli_base tare_gen PkgConfig::CLIENT_EDIT
            ${CLIENT_UNISTRING} m)
# A row of options leaves out the members that it has no use for.
target_compile_options(tare_cli PRIVATE -Wno-missing-field-initializers)
