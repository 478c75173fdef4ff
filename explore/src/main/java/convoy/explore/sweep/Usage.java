package convoy.explore.sweep;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.sim.Profile;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How busy a run kept a machine, and what held it back.
 *
 * @param buses the share of cycles in which each bus carried a move
 * @param units the share of cycles in which each unit was triggered
 * @param ports the share of cycles in which a register file's read ports, or its write ports, were used on average
 */
public record Usage(Bottleneck bottleneck, List<Share> buses, List<Share> units, List<Share> ports) {
    /** Below this, a schedule has room to spare on the part. */
    private static final double BUSY = 0.6;

    /** From this share of the cycles on, a missing operation costs more than any busy part is likely to. */
    private static final double MUCH_EMULATION = 0.3;

    public record Share(String name, double share) {}

    public enum Limit {
        BUSES,
        UNIT,
        PORTS,
        EMULATION,
        LATENCY
    }

    /** For {@link Limit#LATENCY}, the part is the busiest one, which still had room. */
    public record Bottleneck(Limit limit, Share part) {
        public String describe() {
            String share = Math.round(100 * part.share()) + "%";
            return switch (limit) {
                case BUSES -> "buses: " + part.name() + " " + share + " busy";
                case UNIT -> "unit: " + part.name() + " " + share + " busy";
                case PORTS -> "register ports: " + part.name() + " " + share + " busy";
                case EMULATION -> "emulation: " + share + " of cycles, most in " + part.name();
                case LATENCY -> "latency: nothing is over " + share + " busy";
            };
        }
    }

    /** {@code emulates} tells whether a procedure stands in for an operation that the machine lacks. */
    static Usage of(Machine machine, Profile profile, Predicate<String> emulates) {
        Activity activity = new Activity(machine, profile);
        List<Share> buses = machine.buses().stream()
                .map(bus -> new Share(bus.name(), activity.ofBus(bus.name())))
                .toList();
        List<FunctionUnit> allUnits = Ports.units(machine);
        List<Share> units = allUnits.stream()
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

        List<Bottleneck> parts = new ArrayList<>();
        pooled(buses, i -> Ports.socketsOn(machine, buses.get(i).name()))
                .forEach(part -> parts.add(new Bottleneck(Limit.BUSES, part)));
        pooled(units, i -> allUnits.get(i).operations()).forEach(part -> parts.add(new Bottleneck(Limit.UNIT, part)));
        ports.forEach(part -> parts.add(new Bottleneck(Limit.PORTS, part)));
        Bottleneck busiest = Collections.max(
                parts, Comparator.comparingDouble(each -> each.part().share()));
        Bottleneck bottleneck = emulation(profile, emulates)
                .orElse(busiest.part().share() >= BUSY ? busiest : new Bottleneck(Limit.LATENCY, busiest.part()));
        return new Usage(bottleneck, buses, units, List.copyOf(ports));
    }

    /** The scheduler fills the first of several equal parts first, so only their mean says how busy they are. */
    private static List<Share> pooled(List<Share> parts, IntFunction<Object> kind) {
        Map<Object, List<Share>> pools = new LinkedHashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            pools.computeIfAbsent(kind.apply(i), unused -> new ArrayList<>()).add(parts.get(i));
        }
        return pools.values().stream()
                .map(pool -> new Share(
                        pool.stream().map(Share::name).collect(Collectors.joining(", ")),
                        pool.stream().mapToDouble(Share::share).average().orElseThrow()))
                .toList();
    }

    private static Optional<Bottleneck> emulation(Profile profile, Predicate<String> emulates) {
        List<Profile.Count> routines = profile.procedures().stream()
                .filter(count -> emulates.test(count.name()))
                .toList();
        double share =
                (double) routines.stream().mapToLong(Profile.Count::count).sum() / Math.max(1, profile.cycles());
        return share < MUCH_EMULATION
                ? Optional.empty()
                : Optional.of(new Bottleneck(
                        Limit.EMULATION, new Share(routines.get(0).name(), share)));
    }
}
