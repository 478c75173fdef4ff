package convoy.worker.backend.flow;

import convoy.common.program.Constant;
import convoy.worker.backend.allocate.Region;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps of one region, in the source's order, and the values that it starts with. */
public final class RegionFlow {
    public final FunctionPlan plan;
    public final Region region;
    public final List<Step> steps;
    public final List<Value> entering;
    final Map<Constant, Value> immediates;
    final int valueCount;
    final int stepCount;
    final Value stackPointer;
    final Value frameBase;

    /** How many steps at the start set up the frame, and so keep their place. */
    final int prologueSteps;

    private @Nullable Ordering ordering;
    private @Nullable Sequence baseline;

    RegionFlow(
            FunctionPlan plan,
            Region region,
            Emitter emitter,
            List<Value> entering,
            Value stackPointer,
            Value frameBase,
            int prologueSteps) {
        this.plan = plan;
        this.region = region;
        this.steps = emitter.steps;
        this.entering = entering;
        this.immediates = emitter.immediates;
        this.valueCount = emitter.valueCount;
        this.stepCount = emitter.stepCount;
        this.stackPointer = stackPointer;
        this.frameBase = frameBase;
        this.prologueSteps = prologueSteps;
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
    public Sequence sequence(List<Step> order, int limit) {
        return new Sequencer(this, order, limit).run();
    }

    /** A sequence that only jumps to one of the function's code addresses, and writes no register that is in use. */
    public Sequence jumpTo(int address) {
        Emitter emitter = new Emitter(plan.machine, new HashMap<>(), valueCount, 0);
        Step jump = emitter.add(
                Step.Kind.EXIT,
                0,
                emitter.constant(new Constant.Reference(CodeAddresses.SYMBOL, address, plan.sizeClass.codeBits())));
        jump.operation = plan.machine.named("jump");
        jump.exit = new Exit(Exit.Kind.JUMP, region, address, 1, true, 0);
        return new Sequence(this, emitter.steps, emitter.valueCount + 1, emitter.stepCount + 1, 0, jump.inputs[0]);
    }
}
