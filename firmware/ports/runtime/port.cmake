tare_firmware_part(runtime ports/runtime runtime.c)
