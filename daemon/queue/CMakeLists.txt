tare_folder(tare_queue USES tare_base tare_stats tare_profile tare_method tare_dialect tare_link
            tare_store PkgConfig::UV m)
