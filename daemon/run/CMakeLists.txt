tare_folder(tare_run USES tare_analysis tare_import tare_link tare_store tare_wire)
