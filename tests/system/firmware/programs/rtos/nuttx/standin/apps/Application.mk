.PHONY: all context
all: $(CSRCS:.c=.o) $(MAINSRC:.c=.o)
$(MAINSRC:.c=.o): CFLAGS += -Dmain=$(PROGNAME)_main
context::
