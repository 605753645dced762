tare_folder(tare_method USES tare_base tare_stats tare_profile tare_wire m)
