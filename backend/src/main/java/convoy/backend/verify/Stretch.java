package convoy.backend.verify;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;

/** A run of a sequence up to and including one of its exits. The exits before that one are not taken. */
public record Stretch(Sequence sequence, MachineInstr exit) {}
