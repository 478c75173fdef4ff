package convoy.hardware.unit;

import convoy.hardware.netlist.Signal;
import java.util.List;

/**
 * A base operation that one of a unit's operations applies: that operation itself, or a node of its graph.
 *
 * @param slotWidths for each input, the width of the port that holds it, or 64 for a graph's temporary
 * @param alone whether it is the whole of its owner
 * @param direct whether its inputs come straight from the ports
 */
record Step(String name, List<Signal> inputs, List<Integer> slotWidths, Owner owner, boolean alone, boolean direct) {
    /**
     * An operation of the unit.
     *
     * @param selected high while the opcode names it, which is enough to steer data
     * @param started high when it is triggered
     * @param latency of its earliest result
     */
    record Owner(String name, Signal selected, Signal started, int latency) {}

    Signal input(int index, int width) {
        return inputs.get(index).resize(width);
    }

    Step named(String other) {
        return new Step(other, inputs, slotWidths, owner, alone, direct);
    }

    /** The same step with logic of its own. */
    Step unshared() {
        return new Step(name, inputs, slotWidths, owner, false, false);
    }
}
