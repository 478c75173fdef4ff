package convoy.common.sim;

import java.util.Set;

/** Two operations that share a sum. */
public final class AccumulatorBehaviour implements OperationBehaviour {
    private long sum;

    @Override
    public Set<String> operations() {
        return Set.of("acc_add", "acc_read");
    }

    @Override
    public void trigger(String operation, long[] inputs, long[] outputs, Context context) {
        if (operation.equals("acc_add")) {
            sum += inputs[0];
        } else {
            outputs[0] = sum;
        }
    }
}
