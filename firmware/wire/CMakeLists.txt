tare_folder(tare_wire)
