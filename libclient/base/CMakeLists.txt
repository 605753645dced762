tare_folder(tare_cli_base USES Tare::client_static)
target_link_libraries(tare_cli_base PUBLIC tare_model)
