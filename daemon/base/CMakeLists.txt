tare_folder(tare_base)
