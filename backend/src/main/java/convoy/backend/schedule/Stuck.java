package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;

/** The scheduler found no place for a machine instruction. */
final class Stuck extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stuck(MachineInstr instr) {
        super("no place for " + instr, null, false, false);
    }
}
