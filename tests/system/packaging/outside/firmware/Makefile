# The same project, for plain Make.
CC = avr-gcc
LEVEL = -Os
CFLAGS = -mmcu=atmega2560 -DF_CPU=16000000UL $(LEVEL) -Wall -Wextra -Werror

TARE_BOARD = mega
TARE_PORT = avr
TARE_LOCK = tare.lock
TARE_ALLOW = simulator
TARE_FACTS = 'modules=a b'
include $(PREFIX)/share/tare/tare.mk

build/app: main.c $(TARE_SOURCES) $(TARE_HEADER)
	$(CC) $(CFLAGS) $(LDFLAGS) $(TARE_INCLUDES) $(filter %.c,$^) -o $@
