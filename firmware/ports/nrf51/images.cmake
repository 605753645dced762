tare_image(microbit PORT nrf51 COMPILER arm-none-eabi-gcc)
