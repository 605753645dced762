foreach(mcu atmega2560 atmega328p)
  tare_image(${mcu} PORT avr COMPILER avr-gcc OPTIONS -DMCU=${mcu})
endforeach()
