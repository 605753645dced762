tare_folder(tare_analysis USES tare_base m)
