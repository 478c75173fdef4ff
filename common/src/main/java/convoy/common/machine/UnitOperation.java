package convoy.common.machine;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An operation as one unit implements it.
 *
 * @param name in lower case
 * @param bindings the port of each operand, by ascending operand number: inputs from 1, then outputs
 */
public record UnitOperation(
        String name,
        List<Binding> bindings,
        List<ResourceUse> resources,
        List<OperandUse> reads,
        List<OperandUse> writes) {

    public record Binding(int operand, String port) {}

    /** Cycles count from the trigger cycle, which is 0. */
    public record ResourceUse(String resource, int startCycle, int cycles) {}

    public record OperandUse(int operand, int startCycle, int cycles) {}

    public Optional<String> portOf(int operand) {
        return bindings.stream()
                .filter(binding -> binding.operand() == operand)
                .map(Binding::port)
                .findFirst();
    }

    /** Cycles from the trigger until the pipeline has nothing more to do. */
    public int duration() {
        return IntStream.concat(
                        resources.stream().mapToInt(use -> use.startCycle() + use.cycles()),
                        Stream.concat(reads.stream(), writes.stream()).mapToInt(use -> use.startCycle() + use.cycles()))
                .reduce(1, Math::max);
    }

    /** Cycles from the trigger until the output can be read, or 0 if the pipeline never writes it. */
    public int latency(int operand) {
        return writes.stream()
                .filter(use -> use.operand() == operand)
                .mapToInt(use -> use.startCycle() + use.cycles())
                .max()
                .orElse(0);
    }
}
