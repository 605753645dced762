tare_folder(tare_base)
target_link_libraries(tare_base PUBLIC tare_model)
