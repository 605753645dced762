tare_folder(tare_stats USES tare_base m)
