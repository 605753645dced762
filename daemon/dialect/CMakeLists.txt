tare_folder(tare_dialect USES tare_base tare_stats tare_profile tare_method tare_import tare_wire m)
