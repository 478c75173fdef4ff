package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;

/** An exit that has been placed: control is elsewhere from cycle {@code time} on, if the exit is taken. */
record Departure(MachineInstr instr, int time) {}
