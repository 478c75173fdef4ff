package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Lets the operations of a unit share adders, shifters and the like. One operation starts in a cycle at most, so the
 * opcode can choose a block's inputs. A block is built when all its users are known, and leaves out what none needs.
 */
final class SharedBlocks {
    /**
     * A kind of block.
     *
     * @param outputs their widths, by name
     * @param builder makes the outputs of the inputs, for the given users
     */
    record Block(String name, Map<String, Integer> outputs, BiFunction<Wires, List<Step>, Wires> builder) {}

    private record Instance(Block block, List<Step> users, Map<String, List<Gates.Case>> inputs, Wires outputs) {}

    private final Netlist netlist;
    private final Gates gates;
    private final Map<String, Instance> instances = new LinkedHashMap<>();

    SharedBlocks(Netlist netlist) {
        this.netlist = netlist;
        gates = new Gates(netlist);
    }

    /** The steps of a graph get logic of their own, where a multiplexer would cost as much as it saves. */
    Wires use(Block block, Step step, Wires inputs) {
        return step.alone() ? share(block, step, inputs) : block.builder.apply(inputs, List.of(step));
    }

    /** For a block so large that a graph shares it too: once, and only with inputs that cannot come from itself. */
    Wires useLarge(Block block, Step step, Wires inputs) {
        Instance instance = instances.get(block.name);
        boolean taken = instance != null
                && instance.users.stream().anyMatch(user -> user.owner().equals(step.owner()));
        return step.direct() && !taken ? share(block, step, inputs) : block.builder.apply(inputs, List.of(step));
    }

    /** Whether another user has given the block that input, so that giving it again costs no multiplexer. */
    boolean offers(Block block, String input, Signal value) {
        Instance instance = instances.get(block.name);
        return instance != null
                && instance.inputs.getOrDefault(input, List.of()).stream()
                        .anyMatch(each -> each.value().equals(value));
    }

    /** An input that a user leaves out does not matter to it. */
    private Wires share(Block block, Step step, Wires inputs) {
        Instance instance = instances.computeIfAbsent(block.name, name -> {
            Wires outputs = new Wires();
            block.outputs.keySet().stream()
                    .sorted()
                    .forEach(output ->
                            outputs.with(output, netlist.placeholder("shared", block.outputs.getOrDefault(output, 0))));
            return new Instance(block, new ArrayList<>(), new LinkedHashMap<>(), outputs);
        });
        instance.users.add(step);
        inputs.all()
                .forEach((name, value) -> instance.inputs
                        .computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(new Gates.Case(step.owner().selected(), value)));
        return instance.outputs;
    }

    void build() {
        for (Instance instance : instances.values()) {
            Wires inputs = new Wires();
            instance.inputs.forEach(
                    (name, cases) -> inputs.with(name, gates.oneOf(instance.block.name + "_" + name, cases)));
            Wires built = instance.block.builder.apply(inputs, instance.users);
            instance.outputs.all().forEach((name, output) -> netlist.define(output, built.get(name)));
        }
    }
}
