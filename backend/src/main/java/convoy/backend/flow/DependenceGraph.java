package convoy.backend.flow;

import convoy.backend.allocate.Superblock;
import convoy.common.program.Constant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dependence graph of one superblock: its machine instructions in the source's order, the values that join them,
 * and the values that it starts with.
 */
public final class DependenceGraph {
    public final FunctionPlan plan;
    public final Superblock superblock;
    public final List<MachineInstr> instrs;
    public final List<Value> entering;

    /** Of unoptimized code under {@code -g}; otherwise none. */
    public final List<SourceOrder.Mark> marks;

    final Map<Constant, Value> immediates;
    final int valueCount;
    final int instrCount;
    final Value stackPointer;
    final Value frameBase;

    /** How many machine instructions at the start set up the frame, and so keep their place. */
    final int prologueInstrs;

    private @Nullable Ordering ordering;
    private @Nullable Sequence baseline;

    DependenceGraph(
            FunctionPlan plan,
            Superblock superblock,
            DependenceGraphBuilder emitter,
            List<Value> entering,
            Value stackPointer,
            Value frameBase,
            int prologueInstrs) {
        this.plan = plan;
        this.superblock = superblock;
        this.instrs = emitter.instrs;
        this.marks = emitter.marks;
        this.entering = entering;
        this.immediates = emitter.immediates;
        this.valueCount = emitter.valueCount;
        this.instrCount = emitter.instrCount;
        this.stackPointer = stackPointer;
        this.frameBase = frameBase;
        this.prologueInstrs = prologueInstrs;
    }

    public Ordering ordering() {
        if (ordering == null) {
            ordering = new Ordering(this);
        }
        return ordering;
    }

    /** The sequence that the frame is sized for. */
    public Sequence baseline() {
        if (baseline == null) {
            baseline = sequence(ordering().frugal(), plan.limit);
        }
        return baseline;
    }

    /** Adds to an order whatever keeps it within so many registers. */
    public Sequence sequence(List<MachineInstr> order, int limit) {
        return new BeladySpiller(this, order, limit).run();
    }

    /** A sequence that only jumps to one of the function's code addresses, and writes no register that is in use. */
    public Sequence jumpTo(int address) {
        Emitter emitter = new Emitter(plan.machine, new HashMap<>(), valueCount, 0);
        MachineInstr jump = emitter.add(
                MachineInstr.Kind.EXIT,
                0,
                emitter.constant(new Constant.Reference(CodeAddresses.SYMBOL, address, plan.codeModel.codeBits())));
        jump.operation = plan.machine.named("jump");
        jump.exit = new Exit(Exit.Kind.JUMP, superblock, address, 1, true, 0);
        return new Sequence(this, emitter.instrs, emitter.valueCount + 1, emitter.instrCount + 1, 0, jump.inputs[0]);
    }
}
