package convoy.backend.execution;

import convoy.common.sim.OperationBehaviour;
import java.util.Set;

/** Two operations that share a stack of decimal digits. */
public final class DigitStack implements OperationBehaviour {
    private long digits;

    @Override
    public Set<String> operations() {
        return Set.of("digit_push", "digit_pop");
    }

    @Override
    public void trigger(String operation, long[] inputs, long[] outputs, Context context) {
        if (operation.equals("digit_push")) {
            digits = digits * 10 + inputs[0];
        } else {
            outputs[0] = digits % 10;
            digits /= 10;
        }
    }
}
