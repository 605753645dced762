tare_folder(tare_base USES unistring)
