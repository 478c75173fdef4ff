package convoy.common.operation;

import convoy.common.ConvoyException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The operations that a job knows: the built-in base set and the user's own, sorted by name.
 *
 * @param emulated the sorted names of those that compiled code must not use, even where a unit has them
 */
public record OperationSet(List<Operation> custom, List<String> emulated) {
    public static final OperationSet BASE = new OperationSet(List.of());

    public OperationSet(List<Operation> custom) {
        this(custom, List.of());
    }

    /** The same definitions, of which the named ones are to be emulated. The names may be in either case. */
    public OperationSet emulating(Collection<String> names) {
        for (String name : names) {
            if (find(name.toLowerCase(Locale.ROOT)).isEmpty()) {
                throw new ConvoyException("--emulate: the operation '" + name
                        + "' is unknown; check its spelling, or put its .opp file on the operation search path");
            }
        }
        return new OperationSet(
                custom,
                names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Looks up a lower-case name. The user's definition hides a base operation of the same name. */
    public Optional<Operation> find(String name) {
        for (Operation operation : custom) {
            if (operation.name().equals(name)) {
                return Optional.of(operation);
            }
        }
        return Optional.ofNullable(BaseOperations.BY_NAME.get(name));
    }

    /**
     * Whether an operation may stop the simulator on inputs that the program never gives it. A division may, and so may one
     * of the user's, unless its graphs are made of base arithmetic that cannot.
     */
    public boolean mayFail(Operation operation) {
        if (!custom.contains(operation)) {
            return operation.name().matches("(div|mod|rem)u?(64)?|lmbd");
        }
        return operation.semantics().isEmpty()
                || operation.semantics().stream()
                        .flatMap(graph -> graph.steps().stream())
                        .anyMatch(step -> find(step.operation())
                                .filter(base -> base.isPure() && !custom.contains(base) && !mayFail(base))
                                .isEmpty());
    }

    /** The user's operations among those named, with all that their graphs use or that share their state. */
    public OperationSet neededFor(Collection<String> names) {
        Set<String> needed = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(names);
        while (!pending.isEmpty()) {
            find(pending.pop())
                    .filter(operation -> needed.add(operation.name()))
                    .ifPresent(operation -> {
                        pending.addAll(operation.sharesStateWith());
                        operation
                                .semantics()
                                .forEach(graph -> graph.steps().forEach(step -> pending.add(step.operation())));
                    });
        }
        return new OperationSet(custom.stream()
                .filter(operation -> needed.contains(operation.name()))
                .toList());
    }

    /** Every operation that {@link #find} knows, sorted by name. */
    public List<Operation> all() {
        SortedMap<String, Operation> all = new TreeMap<>(BaseOperations.BY_NAME);
        custom.forEach(operation -> all.put(operation.name(), operation));
        return List.copyOf(all.values());
    }
}
