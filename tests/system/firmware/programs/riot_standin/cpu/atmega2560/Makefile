MODULE = cpu
SRC = timer.c
include $(RIOTBASE)/Makefile.base
