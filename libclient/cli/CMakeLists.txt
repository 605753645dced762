tare_folder(tare_cli USES Tare::client_static tare_gen PkgConfig::CLIENT_EDIT m)
