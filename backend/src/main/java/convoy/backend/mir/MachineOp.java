package convoy.backend.mir;

import convoy.backend.plugin.Implementation;
import java.util.List;

/**
 * An operation together with the units that can run it.
 *
 * @param touchesMemory whether it reads or writes memory in a way that the compiler cannot follow
 */
public record MachineOp(String name, List<Choice> choices, Effect effect, boolean touchesMemory) {
    /** {@code order[i]} is the node's input that goes to the unit's input {@code i}. */
    public record Choice(Implementation implementation, int[] order) {}

    /** The same operation, never dropped, shared or moved past another that is ordered. */
    public MachineOp ordered(boolean alsoTouchesMemory) {
        return new MachineOp(name, choices, Effect.ORDERED, touchesMemory || alsoTouchesMemory);
    }

    public int outputs() {
        return choices.get(0).implementation.outputs().length;
    }

    public int latency() {
        int least = Integer.MAX_VALUE;
        for (Choice choice : choices) {
            least = Math.min(least, choice.implementation.latency());
        }
        return least;
    }

    public List<Implementation> implementations() {
        return choices.stream().map(Choice::implementation).toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
