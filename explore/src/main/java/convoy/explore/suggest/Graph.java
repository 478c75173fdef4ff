package convoy.explore.suggest;

import static java.util.Objects.requireNonNull;

import convoy.common.operation.Dag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression of base operations. Two that the compiler matches alike have the same {@link #canonical} form. */
final class Graph {
    private static final Set<String> ASSOCIATIVE = Set.of("add", "and", "ior", "xor");
    private static final Set<String> COMMUTATIVE = Set.of("mul", "mulhiu", "eq", "ne", "min", "max", "minu", "maxu");

    /** The compiler regroups no longer sums. */
    private static final int MAX_REGROUPED = 4;

    /** Shallow operands come first, so that in a sum the latest passes through the fewest adders. */
    private static final Comparator<Graph> ORDER = Comparator.<Graph>comparingInt(graph -> graph.depth)
            .thenComparing(graph -> graph.shape)
            .thenComparing(graph -> graph.text);

    private enum Kind {
        INPUT,
        LITERAL,
        STEP
    }

    private final Kind kind;

    /** Empty for an input or a literal. */
    final String operation;

    /** An input's index, or a literal's value. */
    final long number;

    final List<Graph> operands;
    private final int depth;
    private final String text;

    /** The text without the inputs' indices. */
    private final String shape;

    private Graph(Kind kind, String operation, long number, List<Graph> operands) {
        this.kind = kind;
        this.operation = operation;
        this.number = number;
        this.operands = operands;
        StringBuilder named = new StringBuilder(operation);
        StringBuilder nameless = new StringBuilder(operation);
        int deepest = -1;
        for (Graph operand : operands) {
            named.append(deepest < 0 ? '(' : ',').append(operand.text);
            nameless.append(deepest < 0 ? '(' : ',').append(operand.shape);
            deepest = Math.max(deepest, operand.depth);
        }
        depth = deepest + 1;
        text = kind == Kind.STEP ? named.append(')').toString() : (kind == Kind.INPUT ? "$" : "=") + number;
        shape = kind == Kind.STEP ? nameless.append(')').toString() : kind == Kind.INPUT ? "$" : text;
    }

    static Graph input(int index) {
        return new Graph(Kind.INPUT, "", index, List.of());
    }

    static Graph literal(long value) {
        return new Graph(Kind.LITERAL, "", value, List.of());
    }

    static Graph step(String operation, Graph... operands) {
        return new Graph(Kind.STEP, operation, 0, List.of(operands));
    }

    /** The expression of a definition's last step. */
    static Graph of(Dag dag) {
        List<Graph> steps = new ArrayList<>();
        for (Dag.Step step : dag.steps()) {
            steps.add(step(
                    step.operation(),
                    step.inputs().stream()
                            .map(argument -> argument instanceof Dag.Result result
                                    ? steps.get(result.step())
                                    : argument instanceof Dag.Input input
                                            ? input(input.index())
                                            : literal(((Dag.Literal) argument).value()))
                            .toArray(Graph[]::new)));
        }
        return steps.get(steps.size() - 1).canonical();
    }

    boolean isInput() {
        return kind == Kind.INPUT;
    }

    boolean isLiteral() {
        return kind == Kind.LITERAL;
    }

    /** The operation's name without the suffix of the 64-bit forms. */
    String stem() {
        return operation.endsWith("64") ? operation.substring(0, operation.length() - 2) : operation;
    }

    /** With operands in a fixed order, and inputs numbered as they appear. A step that is used twice is one object. */
    Graph canonical() {
        return ordered().withLeastNumbering();
    }

    /** Nearly {@link #canonical}, and far cheaper: operands of the same shape are in the order of their inputs. */
    Graph ordered() {
        IdentityHashMap<Graph, Integer> uses = new IdentityHashMap<>();
        countUses(uses);
        return sorted(uses, new IdentityHashMap<>()).renumbered(new HashMap<>(), new IdentityHashMap<>());
    }

    /** Of an {@link #ordered} graph. That order can matter only if an input is read twice. */
    Graph withLeastNumbering() {
        Map<Long, Integer> roles = new TreeMap<>();
        boolean repeats = addRoles(0, roles) > roles.size();
        return repeats && roles.size() <= Cuts.MAX_INPUTS ? least(List.of(), roles) : this;
    }

    /**
     * Sums for each input a hash of the ways to it, which no order or grouping of operands changes.
     *
     * @return how often inputs are read
     */
    private int addRoles(int way, Map<Long, Integer> roles) {
        if (kind == Kind.INPUT) {
            roles.merge(number, way, Integer::sum);
            return 1;
        }
        boolean associative = ASSOCIATIVE.contains(stem());
        boolean commutative = associative || COMMUTATIVE.contains(stem());
        int reads = 0;
        for (int i = 0; i < operands.size(); i++) {
            Graph operand = operands.get(i);
            boolean sameSum = associative && operand.operation.equals(operation);
            reads += operand.addRoles(sameSum ? way : Objects.hash(way, operation, commutative ? 0 : i), roles);
        }
        return reads;
    }

    /** The least of the graphs that number these inputs first, and the rest by their roles. Only ties are permuted. */
    private Graph least(List<Long> first, Map<Long, Integer> rest) {
        if (rest.isEmpty()) {
            Map<Long, Graph> renamed = new HashMap<>();
            first.forEach(each -> renamed.put(each, input(renamed.size())));
            return renumbered(renamed, new IdentityHashMap<>()).ordered();
        }
        Integer role = Collections.min(rest.values());
        return rest.keySet().stream()
                .filter(next -> role.equals(rest.get(next)))
                .map(next -> {
                    Map<Long, Integer> others = new TreeMap<>(rest);
                    others.remove(next);
                    return least(Stream.concat(first.stream(), Stream.of(next)).toList(), others);
                })
                .min(Comparator.comparing(graph -> graph.text))
                .orElseThrow();
    }

    private void countUses(IdentityHashMap<Graph, Integer> uses) {
        if (uses.merge(this, 1, Integer::sum) == 1) {
            operands.forEach(operand -> operand.countUses(uses));
        }
    }

    private Graph sorted(IdentityHashMap<Graph, Integer> uses, IdentityHashMap<Graph, Graph> done) {
        Graph known = kind == Kind.STEP ? done.get(this) : this;
        if (known != null) {
            return known;
        }
        boolean associative = ASSOCIATIVE.contains(stem());
        List<Graph> terms = new ArrayList<>();
        if (associative) {
            collectTerms(uses, terms);
        }
        if (!associative || terms.size() > MAX_REGROUPED) {
            terms = new ArrayList<>(operands);
        }
        terms.replaceAll(term -> term.sorted(uses, done));
        if (associative || COMMUTATIVE.contains(stem())) {
            terms.sort(ORDER);
            while (terms.size() > 2) {
                terms.add(step(operation, terms.remove(0), terms.remove(0)));
                terms.sort(ORDER);
            }
        }
        Graph result = step(operation, terms.toArray(Graph[]::new));
        done.put(this, result);
        return result;
    }

    private void collectTerms(IdentityHashMap<Graph, Integer> uses, List<Graph> terms) {
        for (Graph operand : operands) {
            if (operand.operation.equals(operation) && uses.getOrDefault(operand, 0) == 1) {
                operand.collectTerms(uses, terms);
            } else {
                terms.add(operand);
            }
        }
    }

    private Graph renumbered(Map<Long, Graph> inputs, IdentityHashMap<Graph, Graph> done) {
        if (kind != Kind.STEP) {
            return kind == Kind.LITERAL ? this : inputs.computeIfAbsent(number, unused -> input(inputs.size()));
        }
        Graph result = done.get(this);
        if (result == null) {
            Graph[] others = new Graph[operands.size()];
            for (int i = 0; i < others.length; i++) {
                others[i] = operands.get(i).renumbered(inputs, done);
            }
            result = step(operation, others);
            done.put(this, result);
        }
        return result;
    }

    /** Each after its operands, and this one last. */
    List<Graph> steps() {
        Set<Graph> steps = new LinkedHashSet<>();
        collectSteps(steps);
        return List.copyOf(steps);
    }

    private void collectSteps(Set<Graph> steps) {
        if (kind == Kind.STEP && !steps.contains(this)) {
            operands.forEach(operand -> operand.collectSteps(steps));
            steps.add(this);
        }
    }

    int inputs() {
        return steps().stream()
                .flatMap(step -> step.operands.stream())
                .filter(Graph::isInput)
                .collect(Collectors.toSet())
                .size();
    }

    /** {@code gives} tells whether the last step has a result, as all but a store do. */
    Dag toDag(boolean gives) {
        Map<Graph, Dag.Argument> results = new HashMap<>();
        List<Dag.Step> steps = new ArrayList<>();
        for (Graph step : steps()) {
            results.put(step, new Dag.Result(steps.size(), 0));
            steps.add(new Dag.Step(
                    step.operation,
                    step.operands.stream()
                            .map(operand -> switch (operand.kind) {
                                case INPUT -> new Dag.Input((int) operand.number);
                                case LITERAL -> new Dag.Literal(operand.number);
                                case STEP -> requireNonNull(results.get(operand));
                            })
                            .toList()));
        }
        return new Dag(List.copyOf(steps), gives ? List.of(new Dag.Result(steps.size() - 1, 0)) : List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Graph graph && text.equals(graph.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
