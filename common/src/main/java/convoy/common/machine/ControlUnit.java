package convoy.common.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unit that jumps and calls.
 *
 * @param unit its name, ordinary ports, operations and instruction space
 * @param returnAddressPort the name of one of the special ports
 */
public record ControlUnit(
        FunctionUnit unit,
        List<Port> specialPorts,
        @Nullable String returnAddressPort,
        int delaySlots,
        int guardLatency) {}
