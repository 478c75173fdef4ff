package convoy.worker.backend.flow;

import convoy.worker.backend.mir.Op;
import java.util.List;

/** Steps in the order in which the scheduler takes them, with loads and stores for what the registers cannot hold. */
public record Sequence(RegionFlow flow, List<Step> steps, int valueCount, int stepCount, int spillSlots, Value zero) {
    /** A step that passes a value through an adder unchanged, to let it wait in the result port. */
    public Step parking(Value value) {
        Step step = new Step(stepCount - 1, Step.Kind.OPERATION);
        step.operation = flow.plan.machine.of(Op.ADD);
        step.inputs = new Value[] {value, zero};
        step.outputs = new Value[] {value};
        return step;
    }
}
