package convoy.common.operation;

import convoy.common.ConvoyException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

    /** Every operation that {@link #find} knows, sorted by name. */
    public List<Operation> all() {
        SortedMap<String, Operation> all = new TreeMap<>(BaseOperations.BY_NAME);
        custom.forEach(operation -> all.put(operation.name(), operation));
        return List.copyOf(all.values());
    }
}
