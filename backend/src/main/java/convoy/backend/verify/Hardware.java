package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Target;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Reservations;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.program.Notation;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Facts that the checker looks up often, taken from the machine's description and kept for one thread. */
final class Hardware {
    final Target target;
    final MachineIndex index;
    final ControlUnit control;
    private final Map<String, Meaning> meanings = new HashMap<>();
    private final IdentityHashMap<UnitOperation, Integer> reaches = new IdentityHashMap<>();
    private final Map<Integer, String> names = new HashMap<>();

    Hardware(Target target) {
        this.target = target;
        index = new MachineIndex(target.machine());
        control = requireNonNull(target.machine().controlUnit());
    }

    Meaning meaning(String operation) {
        return meanings.computeIfAbsent(operation, name -> {
            Operation definition = target.operations().find(name).orElseThrow();
            return new Meaning(definition, target.operations(), target.wordBits());
        });
    }

    /** A location's name in assembly. */
    String nameOf(int location) {
        return names.computeIfAbsent(
                location, unused -> Notation.of(target.network().terminal(location, null)));
    }

    /** The most cycles after an operation's start at which the start of another can collide with it. */
    int reach(FunctionUnit unit, UnitOperation operation) {
        return reaches.computeIfAbsent(operation, unused -> {
            Reservations table = new Reservations(unit);
            int distance = 0;
            for (Reservations.Use use : table.of(operation.name())) {
                distance = Math.max(distance, use.cycle());
            }
            for (; distance > 0; distance--) {
                for (UnitOperation other : unit.operations()) {
                    if (table.collision(operation.name(), other.name(), distance) != null) {
                        return distance;
                    }
                }
            }
            return 0;
        });
    }
}
