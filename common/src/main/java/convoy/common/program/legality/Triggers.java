package convoy.common.program.legality;

import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import org.jspecify.annotations.Nullable;

/** Recognises moves to function units. */
final class Triggers {
    private Triggers() {}

    /** The operation that the move starts, if it writes to a trigger port. */
    static @Nullable UnitOperation started(MachineIndex index, Move move) {
        if (move.destination() instanceof Terminal.UnitPort target && target.operation() != null) {
            Port port = index.port(target.unit(), target.port());
            return port != null && port.triggers() ? index.operation(target.unit(), target.operation()) : null;
        }
        return null;
    }

    static boolean writes(Move move, String unit, String port) {
        return move.destination() instanceof Terminal.UnitPort target
                && target.unit().equals(unit)
                && target.port().equals(port);
    }
}
