package convoy.backend.execution;

import convoy.common.sim.OperationBehaviour;
import java.util.Set;

/** Hashes the inputs of its operations in order, so that a dropped, added or moved one shows in what it senses next. */
public final class Recorder implements OperationBehaviour {
    private int hash;

    @Override
    public Set<String> operations() {
        return Set.of("emit", "sense");
    }

    @Override
    public void trigger(String operation, long[] inputs, long[] outputs, Context context) {
        hash = hash * 31 + (int) inputs[0] + 1;
        if (outputs.length > 0) {
            outputs[0] = Integer.toUnsignedLong(hash);
        }
    }
}
