package convoy.backend.flow;

import convoy.backend.mir.Op;
import java.util.List;

/**
 * Machine instructions in the order in which the scheduler takes them, with loads and stores for what the registers
 * cannot hold.
 */
public record Sequence(
        DependenceGraph dependences,
        List<MachineInstr> instrs,
        int valueCount,
        int instrCount,
        int spillSlots,
        Value zero) {
    /** A machine instruction that passes a value through an adder unchanged, to let it wait in the result port. */
    public MachineInstr parking(Value value) {
        MachineInstr instr = new MachineInstr(instrCount - 1, MachineInstr.Kind.OPERATION);
        instr.operation = dependences.plan.machine.of(Op.ADD);
        instr.inputs = new Value[] {value, zero};
        instr.outputs = new Value[] {value};
        return instr;
    }
}
