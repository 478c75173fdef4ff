# An ordinary Makefile: separate compilation, an archive and dependency files.
#     make run                  in a checkout
#     make run CONVOY=convoy    with convoy on the PATH
CONVOY = ../../convoy
CC = $(CONVOY) cc
MACHINE = ../machines/dsp.adf
BUILD = build
CFLAGS = -a $(MACHINE) -O2 -std=gnu99 -Wall -Ilib -MMD -MP
LDFLAGS = -a $(MACHINE) -O2 -L$(BUILD)
LDLIBS = -lstatistics

PROGRAM_OBJECTS = $(BUILD)/src/main.o
LIBRARY_OBJECTS = $(BUILD)/lib/mean.o $(BUILD)/lib/median.o

$(BUILD)/report.tpef: $(PROGRAM_OBJECTS) $(BUILD)/libstatistics.a $(MACHINE)
	$(CC) $(LDFLAGS) -o $@ $(PROGRAM_OBJECTS) $(LDLIBS)

$(BUILD)/libstatistics.a: $(LIBRARY_OBJECTS)
	$(AR) rcS $@ $^

$(BUILD)/%.o: %.c $(MACHINE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

run: $(BUILD)/report.tpef
	$(CONVOY) sim -a $(MACHINE) $<

clean:
	rm -rf $(BUILD)

.PHONY: run clean

-include $(PROGRAM_OBJECTS:.o=.d) $(LIBRARY_OBJECTS:.o=.d)
