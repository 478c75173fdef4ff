package convoy.explore.sweep;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Cost;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A resource that a profile makes worth a trial. It is only a guess: a bus is often busy because the scheduler fills the
 * first one first, or because values wait for a unit.
 *
 * @param settings the change that relieves it, as {@code machine edit --set} takes it
 * @param pressure the share of the cycles in which it is in use or is waited for
 */
record Suspect(Relief.Resource resource, String change, List<String> settings, double pressure) {
    private static final double LEAST_PRESSURE = 0.1;

    /** Beyond this many registers, spills are too rare to be worth a trial. */
    private static final int MANY_REGISTERS = 64;

    /** The greatest pressure first, with at most one of each resource. */
    static List<Suspect> of(Machine machine, Usage usage) {
        Activity activity = Activity.mean(machine, List.of(usage.activity()));
        return Stream.of(
                        emulation(machine, usage),
                        unit(machine, activity),
                        buses(machine, usage),
                        ports(machine, activity),
                        latency(machine, activity),
                        registers(machine, activity))
                .flatMap(alike -> alike.max(Comparator.comparingDouble(Suspect::pressure)).stream())
                .filter(suspect -> suspect.pressure() >= LEAST_PRESSURE)
                .sorted(Comparator.comparingDouble(Suspect::pressure).reversed())
                .toList();
    }

    /** Throws if the machine cannot take the change. */
    Machine relieve(Machine machine, OperationSet known) {
        Machine relieved = machine;
        for (Range range : ranges()) {
            relieved = range.apply(relieved, known, range.values().get(0));
        }
        return relieved;
    }

    List<Range> ranges() {
        return settings.stream().map(Range::parse).toList();
    }

    private static Stream<Suspect> emulation(Machine machine, Usage usage) {
        double all = usage.emulation().stream().mapToDouble(Usage.Share::share).sum();
        List<String> missing = usage.emulation().stream()
                .filter(routine -> routine.share() >= all / 10)
                .flatMap(routine -> Emulations.operationsFor(routine.name(), machine.wordBits()).stream())
                .filter(operation -> Operations.unitsWith(machine, operation).isEmpty())
                .distinct()
                .toList();
        List<String> settings = missing.stream()
                .map(operation -> "operation." + operation + "=1")
                .toList();
        return missing.isEmpty()
                ? Stream.empty()
                : Stream.of(
                        new Suspect(Relief.Resource.EMULATION, "adding " + String.join(", ", missing), settings, all));
    }

    /** A unit that is not pipelined is busy for as long as it holds a resource. */
    private static Stream<Suspect> unit(Machine machine, Activity activity) {
        return machine.functionUnits().stream().map(unit -> {
            double busy = unit.operations().stream()
                    .mapToDouble(operation -> activity.ofOperation(unit.name(), operation.name())
                            * operation.resources().stream()
                                    .mapToInt(UnitOperation.ResourceUse::cycles)
                                    .reduce(1, Math::max))
                    .sum();
            return new Suspect(
                    Relief.Resource.UNIT, "another " + unit.name(), List.of("copies." + unit.name() + "=2"), busy);
        });
    }

    private static Stream<Suspect> buses(Machine machine, Usage usage) {
        int count = machine.buses().size();
        int more = Math.min(Range.Property.BUSES.most(), count + Math.max(1, count / 2));
        double busy =
                usage.buses().stream().mapToDouble(Usage.Share::share).average().orElse(0);
        return Stream.of(new Suspect(
                        Relief.Resource.BUSES, "going to " + more + " buses", List.of("buses=" + more), busy))
                .filter(unused -> more > count);
    }

    private static Stream<Suspect> ports(Machine machine, Activity activity) {
        List<Suspect> suspects = new ArrayList<>();
        for (RegisterFile file : machine.registerFiles()) {
            for (Socket.Direction direction : List.of(Socket.Direction.OUTPUT, Socket.Direction.INPUT)) {
                String kind = direction == Socket.Direction.OUTPUT ? "read" : "write";
                List<String> sockets = Ports.sockets(file.ports(), direction);
                // A port more than there are buses could never be used.
                if (sockets.size() < machine.buses().size()) {
                    suspects.add(new Suspect(
                            Relief.Resource.PORTS,
                            "another " + kind + " port on " + file.name(),
                            List.of(kind + "-ports." + file.name() + "=" + (sockets.size() + 1)),
                            sockets.stream()
                                    .mapToDouble(activity::ofSocket)
                                    .average()
                                    .orElse(0)));
                }
            }
        }
        return suspects.stream();
    }

    private static Stream<Suspect> latency(Machine machine, Activity activity) {
        return machine.functionUnits().stream()
                .flatMap(unit -> unit.operations().stream().map(operation -> {
                    int latency = Latencies.of(operation);
                    int shorter = Math.min(Latencies.MAX, latency / 2);
                    return new Suspect(
                            Relief.Resource.LATENCY,
                            "a latency of " + shorter + " for " + operation.name(),
                            List.of("latency." + operation.name() + "=" + shorter),
                            activity.ofOperation(unit.name(), operation.name()) * (latency - 1));
                }));
    }

    /** A profile does not tell spills from other loads and stores. */
    private static Stream<Suspect> registers(Machine machine, Activity activity) {
        double traffic = machine.functionUnits().stream()
                .filter(unit -> unit.addressSpace() != null)
                .mapToDouble(unit -> activity.ofUnit(unit.name()))
                .sum();
        List<String> settings = machine.registerFiles().stream()
                .filter(file -> file.allocatable() && file.width() >= machine.wordBits())
                .map(file -> "registers." + file.name() + "=" + 2 * file.size())
                .toList();
        return Cost.registers(machine) >= MANY_REGISTERS
                ? Stream.empty()
                : Stream.of(new Suspect(Relief.Resource.REGISTERS, "doubling the registers", settings, traffic));
    }
}
