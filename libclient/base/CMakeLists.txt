tare_folder(tare_cli_base USES Tare::client_static)
