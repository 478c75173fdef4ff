package convoy.backend.plugin;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One way to run an operation: a unit, with the banks of its ports.
 *
 * @param trigger which input starts the operation
 * @param holdCycles how long each input must stay in its port, the trigger cycle included
 * @param reservations pairs of a pipeline resource and the cycle, after the trigger, in which it is taken
 * @param invalidated the result banks whose contents the trigger destroys
 * @param drain after this many cycles, nothing that starts on the unit can collide with the operation
 * @param space the address space that the unit accesses, or empty
 * @param fullWidth whether its ports are wide enough for the compiler to choose it unasked
 */
public record Implementation(
        String operation,
        String unit,
        int[] inputs,
        int trigger,
        int[] holdCycles,
        int[] outputs,
        int[] latencies,
        int[] reservations,
        int[] invalidated,
        int drain,
        String space,
        boolean fullWidth) {

    Implementation onlyOnRequest() {
        return new Implementation(
                operation,
                unit,
                inputs,
                trigger,
                holdCycles,
                outputs,
                latencies,
                reservations,
                invalidated,
                drain,
                space,
                false);
    }

    /** The reason and the remedy for one that is not {@link #fullWidth}. */
    public String describeNarrowPorts(Bank[] banks, int wordBits) {
        String ports = IntStream.concat(Arrays.stream(inputs), Arrays.stream(outputs))
                .mapToObj(id -> banks[id])
                .filter(port -> port.width() < wordBits)
                .map(port -> "port " + port.describe() + " has " + port.width() + " bits")
                .distinct()
                .collect(Collectors.joining(", "));
        return "unit " + unit + ": its ports are too narrow for " + operation + ", which C needs (" + ports
                + "); make them " + wordBits + " bits wide";
    }

    public int latency() {
        int longest = 0;
        for (int latency : latencies) {
            longest = Math.max(longest, latency);
        }
        return longest;
    }
}
