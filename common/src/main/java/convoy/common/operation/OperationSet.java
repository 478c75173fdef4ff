package convoy.common.operation;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The operations that a job knows: the built-in base set and the user's own, sorted by name. */
public record OperationSet(List<Operation> custom) {
    public static final OperationSet BASE = new OperationSet(List.of());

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
