package convoy.explore.sweep;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.sim.Profile;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * How busy a run kept a machine.
 *
 * @param buses the share of cycles in which each bus carried a move
 * @param units the share of cycles in which each unit was triggered
 * @param ports the share of cycles in which a register file's read ports, or its write ports, were used on average
 * @param emulation the share of cycles in each routine that stands in for a missing operation
 * @param activity all parts' shares, as {@link Activity#packed} gives them
 */
public record Usage(List<Share> buses, List<Share> units, List<Share> ports, List<Share> emulation, double[] activity) {
    public record Share(String name, double share) {}

    /** {@code emulates} tells whether a procedure stands in for an operation that the machine lacks. */
    public static Usage of(Machine machine, Profile profile, Predicate<String> emulates) {
        Activity activity = new Activity(machine, profile);
        List<Share> buses = machine.buses().stream()
                .map(bus -> new Share(bus.name(), activity.ofBus(bus.name())))
                .toList();
        List<Share> units = Ports.units(machine).stream()
                .map(unit -> new Share(unit.name(), activity.ofUnit(unit.name())))
                .toList();
        List<Share> ports = new ArrayList<>();
        for (RegisterFile file : machine.registerFiles()) {
            for (Socket.Direction direction : List.of(Socket.Direction.OUTPUT, Socket.Direction.INPUT)) {
                String name = file.name() + (direction == Socket.Direction.OUTPUT ? " read" : " write");
                Ports.sockets(file.ports(), direction).stream()
                        .mapToDouble(activity::ofSocket)
                        .average()
                        .ifPresent(share -> ports.add(new Share(name, share)));
            }
        }
        List<Share> emulation = profile.procedures().stream()
                .filter(count -> emulates.test(count.name()))
                .map(count -> new Share(count.name(), (double) count.count() / Math.max(1, profile.cycles())))
                .toList();
        return new Usage(buses, units, List.copyOf(ports), emulation, activity.packed());
    }
}
