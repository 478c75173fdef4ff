package convoy.explore.machine;

import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hardware that an operation needs, which decides its unit and its latency unless the designer does. */
public enum OperationKind {
    // The kinds that a graph can be made of come first, the cheapest first.
    ARITHMETIC("alu", 1, true),
    MULTIPLY("mul", 2, true),
    FLOAT_SIGN_OR_COMPARISON("fpu", 1, true),
    FLOAT("fpu", 4, true),
    DIVIDE("divider", 16, false),
    FLOAT_DIVIDE("fpu", 16, false),
    MEMORY("lsu", 3, true),
    DEVICE("io", 1, true),
    CONTROL("gcu", 1, true),
    /** A user's operation without a graph, of which nothing is known. */
    OPAQUE("custom", 1, true);

    private static final Pattern MULTIPLIES = Pattern.compile("mul.*|mac.*");
    private static final Pattern DIVIDES = Pattern.compile("(div|mod|rem|sqrt|invsqrt).*");
    private static final Pattern SIGN_OR_COMPARISON = Pattern.compile("(neg|abs|min|max|eq|ne|[gl][te]|u?ord)u?[fdh]");
    private static final Set<String> LOGIC = inBothWidths("and", "andn", "ior", "xor", "not");

    /** With a constant, these only route, fix or invert bits. */
    private static final Set<String> WIRING = inBothWidths("shl", "shr", "shru", "rotl", "rotr", "and", "ior", "xor");

    /** The kinds of the base operations, which a search asks for by the million. */
    private static final IdentityHashMap<Operation, OperationKind> BASE = new IdentityHashMap<>();

    static {
        OperationSet.BASE.all().forEach(each -> BASE.put(each, byEffects(each).orElseGet(() -> ofBuiltIn(each))));
    }

    /** The share of a cycle that a step of arithmetic takes in a graph, where it needs no move before or after it. */
    private static final double CHAINED_STEP = 0.5;

    /** Bitwise logic has no carry to wait for. */
    private static final double CHAINED_LOGIC = 0.125;

    private final String unit;
    private final int latency;
    private final boolean pipelined;

    OperationKind(String unit, int latency, boolean pipelined) {
        this.unit = unit;
        this.latency = latency;
        this.pipelined = pipelined;
    }

    /** The name for a new unit. Kinds with the same name share a unit. */
    public String unit() {
        return unit;
    }

    /** Whether the unit can start another such operation in the next cycle. */
    public boolean isPipelined() {
        return pipelined;
    }

    /** An operation with a graph is of the kind of its most costly step. */
    public static OperationKind of(Operation operation, OperationSet known) {
        return new Estimator(known).estimate(operation).kind();
    }

    /** That of its kind, or the length of its graph's critical path. */
    public static int defaultLatency(Operation operation, OperationSet known) {
        return (int) Math.max(
                1,
                Math.min(
                        Latencies.MAX,
                        Math.ceil(new Estimator(known).estimate(operation).cycles())));
    }

    private record Estimate(OperationKind kind, double cycles) {
        Estimate(OperationKind kind) {
            this(kind, kind == ARITHMETIC ? CHAINED_STEP : kind.latency);
        }
    }

    private static final class Estimator {
        private final OperationSet known;
        private final Map<String, Estimate> estimates = new HashMap<>();

        Estimator(OperationSet known) {
            this.known = known;
        }

        Estimate estimate(Operation operation) {
            OperationKind base = BASE.get(operation);
            if (base != null) {
                return new Estimate(base);
            }
            // The provisional entry ends a cycle of graphs that are defined by each other.
            Estimate earlier = estimates.putIfAbsent(operation.name(), new Estimate(OPAQUE));
            if (earlier != null) {
                return earlier;
            }
            Estimate estimate = operation.semantics().isEmpty() || isBuiltIn(operation)
                    ? new Estimate(isBuiltIn(operation) ? ofBuiltIn(operation) : OPAQUE)
                    : ofGraph(operation.semantics().get(0));
            OperationKind kind = byEffects(operation).orElse(estimate.kind());
            estimate =
                    kind == estimate.kind() ? estimate : new Estimate(kind, Math.max(kind.latency, estimate.cycles()));
            estimates.put(operation.name(), estimate);
            return estimate;
        }

        private Estimate ofGraph(Dag graph) {
            OperationKind kind = ARITHMETIC;
            List<Double> ready = new ArrayList<>();
            for (Dag.Step step : graph.steps()) {
                Estimate own = known.find(step.operation()).map(this::estimate).orElse(new Estimate(OPAQUE));
                kind = Collections.max(List.of(kind, own.kind()));
                double start = step.inputs().stream()
                        .mapToDouble(input -> input instanceof Dag.Result result ? ready.get(result.step()) : 0)
                        .reduce(0, Math::max);
                ready.add(start + cycles(step, own));
            }
            return new Estimate(kind, ready.stream().reduce(0.0, Math::max));
        }
    }

    private static double cycles(Dag.Step step, Estimate own) {
        if (WIRING.contains(step.operation()) && step.inputs().get(step.inputs().size() - 1) instanceof Dag.Literal) {
            return 0;
        }
        return LOGIC.contains(step.operation()) ? CHAINED_LOGIC : own.cycles();
    }

    private static Set<String> inBothWidths(String... names) {
        return Stream.of(names).flatMap(name -> Stream.of(name, name + "64")).collect(Collectors.toSet());
    }

    static boolean isBuiltIn(Operation operation) {
        return OperationSet.BASE.find(operation.name()).isPresent();
    }

    private static Optional<OperationKind> byEffects(Operation operation) {
        if (operation.has(Operation.Property.CONTROL_FLOW)) {
            return Optional.of(CONTROL);
        }
        if (operation.has(Operation.Property.READS_MEMORY) || operation.has(Operation.Property.WRITES_MEMORY)) {
            return Optional.of(MEMORY);
        }
        return operation.isPure() ? Optional.empty() : Optional.of(isBuiltIn(operation) ? DEVICE : OPAQUE);
    }

    private static OperationKind ofBuiltIn(Operation operation) {
        String name = operation.name();
        boolean floats = operation.operands().anyMatch(operand -> operand.type() == Operation.OperandType.FLOAT);
        if (DIVIDES.matcher(name).matches()) {
            return floats ? FLOAT_DIVIDE : DIVIDE;
        }
        if (floats) {
            return SIGN_OR_COMPARISON.matcher(name).matches() ? FLOAT_SIGN_OR_COMPARISON : FLOAT;
        }
        return MULTIPLIES.matcher(name).matches() ? MULTIPLY : ARITHMETIC;
    }
}
