tare_folder(tare_cli USES Tare::client_static tare_cli_base tare_gen PkgConfig::CLIENT_EDIT
            ${CLIENT_UNISTRING} m)
