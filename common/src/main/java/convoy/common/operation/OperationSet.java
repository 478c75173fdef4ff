package convoy.common.operation;

import java.util.List;
import java.util.Optional;

/** The operations that a job knows: the built-in base set and the user's own, sorted by name. */
public record OperationSet(List<Operation> custom) {
    public static final OperationSet BASE = new OperationSet(List.of());

    /** Looks up a lower-case name. */
    public Optional<Operation> find(String name) {
        return custom.stream()
                .filter(operation -> operation.name().equals(name))
                .findFirst();
    }
}
