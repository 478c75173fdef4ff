package convoy.hardware.cost;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * An estimate of a processor without its memories, on a Xilinx 7-series FPGA. Delays are in nanoseconds, of the cells
 * alone and not of the wires between them.
 *
 * @param delay of the critical path
 * @param criticalPath the names of the components on it
 * @param transportDelay from the clock's edge until the last operand has reached a function unit
 * @param omitted as {@code unit.operation}, what Convoy has no logic for. The figures leave that logic out
 */
public record HardwareCost(
        List<Component> components,
        double delay,
        List<String> criticalPath,
        double transportDelay,
        int instructionBits,
        List<String> omitted) {
    /** Only units and files have a name. */
    public record Component(Part.Kind kind, String name, int luts, int flipFlops, int dsps) {}

    /** Works for any machine that can be read, and from any thread. */
    public static HardwareCost of(Machine machine, OperationSet operations) {
        return of(Structure.of(machine, operations), Weights.FITTED);
    }

    public static HardwareCost of(Structure structure, Weights weights) {
        Route critical = Collections.max(
                structure.routes(),
                Comparator.comparingDouble(route -> route.delay().weighed(weights)));
        return new HardwareCost(
                structure.parts().stream()
                        .map(part -> new Component(
                                part.kind(),
                                part.name(),
                                (int) Math.min(Math.round(part.luts().weighed(weights)), Integer.MAX_VALUE),
                                part.flipFlops(),
                                part.dsps()))
                        .toList(),
                nanoseconds(critical.delay(), weights),
                critical.names(),
                nanoseconds(structure.transport().delay(), weights),
                structure.instructionBits(),
                structure.omitted());
    }

    /** To two decimals, so that a report's figures agree with each other. */
    static double nanoseconds(Counts delay, Weights weights) {
        return Math.round(100 * delay.weighed(weights)) / 100.0;
    }

    public int luts() {
        long luts = 0;
        for (Component component : components) {
            luts += component.luts;
        }
        return (int) Math.min(luts, Integer.MAX_VALUE);
    }

    public int flipFlops() {
        return components.stream().mapToInt(Component::flipFlops).sum();
    }

    public int dsps() {
        return components.stream().mapToInt(Component::dsps).sum();
    }
}
