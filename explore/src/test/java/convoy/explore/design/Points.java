package convoy.explore.design;

import convoy.common.machine.Socket;
import convoy.common.measure.Outcome;
import convoy.common.operation.OperationSet;
import convoy.common.sim.Profile;
import convoy.explore.machine.Examples;
import convoy.explore.machine.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** Measurements made by hand. */
final class Points {
    static final Sketch DSP = new Sketch(Examples.DSP, OperationSet.BASE);

    private Points() {}

    /** A run that executed so many of each operation, on the first unit that has it, and used every connection. */
    static DesignPoint of(Sketch sketch, long cycles, Map<String, Integer> executed) {
        return of(sketch, cycles, executed, (socket, bus) -> cycles / 20);
    }

    static DesignPoint of(
            Sketch sketch, long cycles, Map<String, Integer> executed, ToLongBiFunction<String, String> moves) {
        List<Profile.Count> units = new ArrayList<>();
        List<Profile.Count> operations = new ArrayList<>();
        executed.forEach((name, count) -> {
            String unit = Operations.unitsWith(sketch.machine(), name).get(0);
            units.add(new Profile.Count(unit, count));
            operations.add(new Profile.Count(unit + "." + name, count));
        });
        List<Profile.Count> connections = new ArrayList<>();
        for (Socket socket : sketch.machine().sockets()) {
            for (String bus : socket.buses()) {
                connections.add(new Profile.Count(
                        Profile.connectionName(socket.name(), bus, socket.direction() == Socket.Direction.INPUT),
                        moves.applyAsLong(socket.name(), bus)));
            }
        }
        List<Profile.Count> buses = sketch.machine().buses().stream()
                .map(bus -> new Profile.Count(bus.name(), cycles / 2))
                .toList();
        Profile profile = new Profile(cycles, List.of(), List.of(), buses, units, operations, connections);
        return new DesignPoint(sketch, sketch.cost(), List.of(new Outcome.Run(1, "", false, profile)));
    }
}
