package convoy.explore.design;

import static convoy.explore.design.Mutation.Kind.BUSES;
import static convoy.explore.design.Mutation.Kind.CONNECTIONS;
import static convoy.explore.design.Mutation.Kind.ENCODING;
import static convoy.explore.design.Mutation.Kind.REGISTERS;

import convoy.common.Plurals;
import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.explore.machine.Buses;
import convoy.explore.machine.Components;
import convoy.explore.machine.Guards;
import convoy.explore.machine.Immediates;
import convoy.explore.machine.Ports;
import convoy.explore.machine.RegisterFiles;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Changes to buses, connections, register files, immediates and guards. */
final class TransportMutations {
    static final int MAX_BUSES = 12;

    private static final int MIN_REGISTERS = 16;
    private static final int MAX_REGISTERS = 64;
    private static final int MAX_GUARDS = 8;

    private final DesignPoint point;
    private final Machine machine;
    private final Activity activity;
    private final Random random;
    private final List<Mutation> found = new ArrayList<>();

    private TransportMutations(DesignPoint point, Random random) {
        this.point = point;
        this.random = random;
        machine = point.machine();
        activity = point.activity();
    }

    static List<Mutation> of(DesignPoint point, Random random) {
        TransportMutations mutations = new TransportMutations(point, random);
        mutations.buses();
        mutations.connections();
        point.sketch().files().forEach(mutations::registers);
        mutations.guards();
        mutations.immediates();
        return mutations.found;
    }

    private void add(Mutation.Kind kind, String description, double promise, UnaryOperator<Machine> edit) {
        found.add(new Mutation(kind, description, promise, each -> each.edited(edit)));
    }

    private void buses() {
        int count = machine.buses().size();
        double pressure = point.busLoad() * point.busLoad();
        if (count < MAX_BUSES) {
            found.add(new Mutation(
                    BUSES,
                    "add a bus to " + count,
                    0.8 * pressure / (count + 1),
                    each -> Wiring.withBus(each, point, random)));
        }
        for (Bus bus : count > 1 ? machine.buses() : List.<Bus>of()) {
            add(
                    BUSES,
                    "remove " + bus.name(),
                    -point.busLoad() * activity.ofBus(bus.name()) / count,
                    each -> Buses.remove(each, bus.name()));
        }
    }

    private void connections() {
        for (int paying : List.of(0, 2, 5)) {
            found.add(new Mutation(
                    CONNECTIONS,
                    "connect busy sockets, " + paying + " at a price",
                    0.015 + 0.004 * paying,
                    each -> Wiring.enriched(each, point, paying, random)));
        }
        for (int percent : List.of(3, 8, 16)) {
            found.add(new Mutation(
                    CONNECTIONS,
                    "drop " + percent + "% of the LUTs in idle connections",
                    -0.0005 * percent,
                    each -> Trimming.toLuts(
                                    each, Wiring.trafficOf(point), each.cost().luts() * (100 - percent) / 100)
                            .sketch()));
        }
    }

    private void registers(RegisterFile file) {
        String name = file.name();
        for (Socket.Direction direction : List.of(Socket.Direction.OUTPUT, Socket.Direction.INPUT)) {
            List<String> sockets = Ports.sockets(file.ports(), direction);
            double busy = use(file, direction);
            String ports = direction == Socket.Direction.OUTPUT ? " read ports" : " write ports";
            for (int count : List.of(sockets.size() + 1, sockets.size() - 1)) {
                if (count > 0 && count <= machine.buses().size()) {
                    add(
                            REGISTERS,
                            "give " + name + " " + count + ports,
                            (count > sockets.size() ? 0.25 : -0.4) * busy * busy / Math.min(count, sockets.size()),
                            each -> RegisterFiles.setPorts(
                                    each, other -> other.name().equals(name), direction, count));
                }
            }
        }
        // A profile does not tell spills from other loads and stores.
        double memory = machine.functionUnits().stream()
                .filter(unit -> unit.addressSpace() != null)
                .mapToDouble(unit -> activity.ofUnit(unit.name()))
                .sum();
        for (int size : List.of(2 * file.size(), file.size() / 2)) {
            if (size >= MIN_REGISTERS && size <= MAX_REGISTERS) {
                add(
                        REGISTERS,
                        "give " + name + " " + size + " registers",
                        (size > file.size() ? 0.06 : -0.06) * memory,
                        each -> RegisterFiles.setSize(
                                each, other -> other.name().equals(name), size));
            }
        }
        double written = use(file, Socket.Direction.INPUT);
        add(REGISTERS, "copy " + name, 0.15 * written * written, each -> Components.setCopies(each, name, 2));
        if (point.sketch().files().size() > 1) {
            add(REGISTERS, "remove " + name, -0.2 * written, each -> RegisterFiles.remove(each, name));
        }
        if (Ports.sockets(file.ports(), Socket.Direction.INPUT).size() == 2) {
            // Two write ports need a table of the latest bank, which is on the critical path.
            add(
                    REGISTERS,
                    "split " + name,
                    -0.03,
                    each -> Components.setCopies(
                            RegisterFiles.setPorts(each, other -> other.name().equals(name), Socket.Direction.INPUT, 1),
                            name,
                            2));
        }
    }

    private double use(RegisterFile file, Socket.Direction direction) {
        return Ports.sockets(file.ports(), direction).stream()
                .mapToDouble(activity::ofSocket)
                .average()
                .orElse(0);
    }

    private void guards() {
        machine.registerFiles().stream()
                .filter(file -> file.width() == 1)
                .findFirst()
                .ifPresent(file -> {
                    double written = use(file, Socket.Direction.INPUT);
                    for (int count : List.of(2 * file.size(), file.size() / 2)) {
                        if (count > 0 && count <= MAX_GUARDS) {
                            add(
                                    count > file.size() ? REGISTERS : ENCODING,
                                    "have " + Plurals.count(count, "guard register"),
                                    (count > file.size() ? 0.2 : -0.2) * written / file.size(),
                                    each -> Guards.setRegisters(each, count));
                        }
                    }
                });
        someBuses()
                .ifPresent(unguarded -> add(
                        ENCODING,
                        "take the guards from " + unguarded,
                        0,
                        each -> Guards.set(each, bus -> unguarded.contains(bus.name()), List.of())));
    }

    /** A profile does not count immediates, so these are guesses. */
    private void immediates() {
        for (int bits : List.of(0, 6, 16, Integer.SIZE)) {
            someBuses()
                    .ifPresent(chosen -> add(
                            ENCODING,
                            "give " + chosen + " immediates of " + bits + " bits",
                            bits == Integer.SIZE ? 0.005 : 0,
                            each -> Immediates.setShort(
                                    each,
                                    bus -> chosen.contains(bus.name())
                                            && (bits == Integer.SIZE || bits < bus.immediateWidth()),
                                    bits)));
        }
        if (!machine.immediateUnits().isEmpty()) {
            add(
                    ENCODING,
                    "replace long immediates by short ones",
                    0.02,
                    each -> Immediates.setLong(
                            Immediates.setShort(each, bus -> bus.width() >= Integer.SIZE, Integer.SIZE), 0));
        }
    }

    /** Never the first, which keeps all that a program may need. */
    private Optional<Set<String>> someBuses() {
        Set<String> chosen = machine.buses().stream()
                .skip(1)
                .filter(bus -> random.nextBoolean())
                .map(Bus::name)
                .collect(Collectors.toCollection(TreeSet::new));
        return chosen.isEmpty() ? Optional.empty() : Optional.of(chosen);
    }
}
