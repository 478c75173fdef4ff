package convoy.hardware.unit;

import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reduces an operation to a graph of base operations that have logic, choosing among its graphs as the simulator does. */
final class BaseGraph {
    private static final int MAX_STEPS = 4096;
    private static final int MAX_NESTING = 64;
    private static final Pattern FOLLOWS_PORT = Pattern.compile("(add|sub|mul|div|neg|abs|(eq|ne|gt|ge|lt|le)u?)f");

    /** Says why Convoy cannot build an operation. */
    static final class Unbuildable extends Exception {
        private static final long serialVersionUID = 1;

        Unbuildable(String reason) {
            super(reason);
        }
    }

    private final OperationSet operations;
    private final List<Dag.Step> steps = new ArrayList<>();
    private final Deque<String> expanding = new ArrayDeque<>();
    private final Set<Integer> loaded = new HashSet<>();
    private final Set<String> effects = new HashSet<>();
    private int expansions;

    private BaseGraph(OperationSet operations) {
        this.operations = operations;
    }

    /** @param firstWidth of the port that holds the first input */
    static Dag of(Operation operation, OperationSet operations, int firstWidth) throws Unbuildable {
        BaseGraph semantics = new BaseGraph(operations);
        List<Dag.Argument> inputs = IntStream.range(0, operation.inputs().size())
                .<Dag.Argument>mapToObj(Dag.Input::new)
                .toList();
        List<Dag.Argument> outputs = semantics.expand(operation, inputs);
        Dag dag = new Dag(semantics.steps, outputs);
        if (isItself(operation, dag)
                && firstWidth == 64
                && FOLLOWS_PORT.matcher(operation.name()).matches()) {
            throw new Unbuildable("on 64-bit ports it works in double precision");
        }
        return dag;
    }

    /** Whether the graph is the base operation of that name, and nothing more. */
    static boolean isItself(Operation operation, Dag dag) {
        return dag.steps().size() == 1 && dag.steps().get(0).operation().equals(operation.name());
    }

    private List<Dag.Argument> expand(Operation operation, List<Dag.Argument> inputs) throws Unbuildable {
        String name = operation.name();
        if (++expansions > MAX_STEPS || expanding.size() > MAX_NESTING) {
            throw new Unbuildable("its graph has more than " + MAX_STEPS + " nodes or " + MAX_NESTING + " levels");
        }
        Operation base = OperationSet.BASE.find(name).orElse(null);
        if (!operation.equals(base)) {
            if (operation.operands().anyMatch(operand -> operand.bits() > Long.SIZE)) {
                throw new Unbuildable(subject(name) + " has an operand that is wider than 64 bits");
            }
            for (Dag dag : expanding.contains(name) ? List.<Dag>of() : operation.semantics()) {
                if (dag.steps().stream().noneMatch(step -> step.operation().equals(name))) {
                    return graph(name, dag, inputs);
                }
            }
        }
        if (base == null
                || base.inputs().size() != inputs.size()
                || base.outputs().size() != operation.outputs().size()) {
            throw new Unbuildable(
                    expanding.contains(name)
                            ? "its semantics depend on themselves"
                            : subject(name) + " has no trigger-semantics");
        }
        return add(base, inputs);
    }

    private List<Dag.Argument> graph(String name, Dag dag, List<Dag.Argument> inputs) throws Unbuildable {
        expanding.push(name);
        List<List<Dag.Argument>> results = new ArrayList<>();
        for (Dag.Step node : dag.steps()) {
            Operation applied = operations.find(node.operation()).orElse(null);
            if (applied == null) {
                throw new Unbuildable("no operation file defines " + node.operation() + ", which it uses");
            }
            if (applied.inputs().size() != node.inputs().size()) {
                throw new Unbuildable("its semantics give " + applied.name() + " the wrong number of operands");
            }
            results.add(expand(applied, substitute(node.inputs(), inputs, results)));
        }
        expanding.pop();
        List<Dag.Argument> outputs = new ArrayList<>();
        for (Dag.Argument output : substitute(dag.outputs(), inputs, results)) {
            // A copy of a port is a temporary, which no longer has the port's width.
            outputs.add(
                    output instanceof Dag.Input
                            ? add(OperationSet.BASE.find("bcast2").orElseThrow(), List.of(output))
                                    .get(0)
                            : output);
        }
        return outputs;
    }

    private static List<Dag.Argument> substitute(
            List<Dag.Argument> arguments, List<Dag.Argument> inputs, List<List<Dag.Argument>> results)
            throws Unbuildable {
        List<Dag.Argument> values = new ArrayList<>();
        for (Dag.Argument argument : arguments) {
            if (argument instanceof Dag.Result result) {
                if (result.output() >= results.get(result.step()).size()) {
                    throw new Unbuildable("its semantics use an output that does not exist");
                }
                values.add(results.get(result.step()).get(result.output()));
            } else {
                values.add(argument instanceof Dag.Input input ? inputs.get(input.index()) : argument);
            }
        }
        return values;
    }

    private List<Dag.Argument> add(Operation base, List<Dag.Argument> inputs) throws Unbuildable {
        String name = base.name();
        if (base.operands().anyMatch(each -> each.type() == Operation.OperandType.FLOAT && each.bits() == 64)) {
            throw new Unbuildable(subject(name) + " works in double precision");
        }
        if (name.startsWith("avalon_")) {
            throw new Unbuildable(subject(name) + " needs an Avalon bus");
        }
        // Memory and devices act in the trigger cycle, for the simulator, and a load's data comes too late for that.
        boolean late =
                inputs.stream().anyMatch(input -> input instanceof Dag.Result result && loaded.contains(result.step()));
        if (late && !base.isPure()) {
            throw new Unbuildable("its graph gives " + name + " a value that it has only just loaded");
        }
        String effect = base.has(Operation.Property.CONTROL_FLOW)
                ? "the program counter"
                : name.matches("i(ld|st).*") ? "the implicit addresses" : name;
        if (!base.isPure() && !MemoryLogic.isPlainAccess(name) && !effects.add(effect)) {
            throw new Unbuildable("its graph uses " + effect + " twice in a cycle");
        }
        int step = steps.size();
        if (late || base.has(Operation.Property.READS_MEMORY)) {
            loaded.add(step);
        }
        steps.add(new Dag.Step(name, inputs));
        return IntStream.range(0, base.outputs().size())
                .<Dag.Argument>mapToObj(output -> new Dag.Result(step, output))
                .toList();
    }

    private String subject(String name) {
        return expanding.isEmpty() ? "it" : name + ", which it uses,";
    }
}
