package convoy.common.machine;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A unit that runs an operation when its trigger port is written. */
public record FunctionUnit(
        String name,
        List<Port> ports,
        List<UnitOperation> operations,
        @Nullable String addressSpace) {

    public Optional<Port> port(String portName) {
        return ports.stream().filter(port -> port.name().equals(portName)).findFirst();
    }

    public Optional<UnitOperation> operation(String operationName) {
        return operations.stream()
                .filter(operation -> operation.name().equals(operationName))
                .findFirst();
    }
}
