package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Picks the guards that code will use. */
final class GuardChoice {
    /** Guards in a file of general registers cost those registers, so only this many are taken. */
    private static final int MAX_GENERAL_REGISTERS = 2;

    private record Candidate(
            int location, int latency, boolean inPort, boolean general, long trueBuses, long falseBuses) {}

    private GuardChoice() {}

    static Guards choose(Machine machine, BankTable table, Network network, List<Implementation> implementations) {
        long fileReads = 0;
        int registers = 0;
        for (int file : network.files()) {
            fileReads |= network.banks()[file].readBuses();
            registers += network.banks()[file].size();
        }
        long jump = 0;
        for (Implementation each : implementations) {
            jump |= each.operation().equals("jump") ? network.banks()[each.inputs()[0]].writeBuses() & fileReads : 0;
        }
        long jumpBuses = jump;
        List<Candidate> candidates = candidates(machine, table, network, implementations, fileReads);
        // Too few registers are better spent on values than on guards.
        int spare =
                Math.min(MAX_GENERAL_REGISTERS, registers - TargetBuilder.MIN_REGISTERS - network.files().length - 1);
        candidates.removeIf(each -> each.general && spare < 1);
        Candidate best = candidates.stream()
                .max(Comparator.<Candidate, Boolean>comparing(
                                each -> ((each.trueBuses | each.falseBuses) & jumpBuses) != 0)
                        .thenComparing(each -> !each.inPort)
                        .thenComparing(each -> !each.general)
                        .thenComparingInt(each -> Long.bitCount(each.trueBuses) + Long.bitCount(each.falseBuses)))
                .orElse(null);
        if (best == null) {
            return Guards.NONE;
        }
        List<Candidate> chosen = best.inPort
                ? List.of(best)
                : candidates.stream()
                        .filter(each -> !each.inPort && each.general == best.general)
                        .filter(each ->
                                (best.trueBuses & ~each.trueBuses) == 0 && (best.falseBuses & ~each.falseBuses) == 0)
                        .limit(best.general ? spare : Integer.MAX_VALUE)
                        .toList();
        return new Guards(
                chosen.stream().mapToInt(Candidate::location).toArray(),
                chosen.stream().mapToInt(Candidate::latency).toArray(),
                best.trueBuses,
                best.falseBuses,
                best.inPort,
                (best.trueBuses & jumpBuses) != 0,
                (best.falseBuses & jumpBuses) != 0,
                !best.inPort && writesEveryFile(network, best.trueBuses & fileReads),
                !best.inPort && writesEveryFile(network, best.falseBuses & fileReads));
    }

    private static boolean writesEveryFile(Network network, long buses) {
        return Arrays.stream(network.files()).allMatch(file -> (network.banks()[file].writeBuses() & buses) != 0);
    }

    private static List<Candidate> candidates(
            Machine machine, BankTable table, Network network, List<Implementation> implementations, long fileReads) {
        int baseLatency = requireNonNull(machine.controlUnit()).guardLatency();
        Map<Integer, Candidate> found = new TreeMap<>();
        for (int bus = 0; bus < machine.buses().size(); bus++) {
            for (Guard guard : machine.buses().get(bus).guards()) {
                long ifTrue = guard.inverted() ? 0 : 1L << bus & table.unguardedBuses();
                long ifFalse = guard.inverted() ? 1L << bus & table.unguardedBuses() : 0;
                Candidate candidate = null;
                if (guard instanceof Guard.OfRegister register) {
                    Bank bank = table.find(Bank.Kind.REGISTERS, register.file(), "");
                    RegisterFile file =
                            bank == null ? null : machine.registerFiles().get(bank.id());
                    if (bank != null
                            && file != null
                            && register.index() < bank.size()
                            && (bank.writeBuses() & fileReads) != 0
                            && file.allocatable()
                            && !(file.zeroRegister() && register.index() == 0)
                            && baseLatency + file.guardLatency() > 0) {
                        boolean general = Arrays.stream(network.files()).anyMatch(id -> id == bank.id());
                        candidate = new Candidate(
                                bank.first() + register.index(),
                                baseLatency + file.guardLatency() - 1,
                                false,
                                general,
                                ifTrue,
                                ifFalse);
                    }
                } else if (guard instanceof Guard.OfPort port) {
                    Bank bank = table.find(Bank.Kind.RESULT, port.unit(), port.port());
                    if (bank != null
                            && bank.holds()
                            && !PortTest.choices(implementations, bank.id()).isEmpty()) {
                        candidate =
                                new Candidate(bank.first(), Math.max(baseLatency, 1) - 1, true, false, ifTrue, ifFalse);
                    }
                }
                if (candidate != null) {
                    found.merge(
                            candidate.location,
                            candidate,
                            (a, b) -> new Candidate(
                                    a.location,
                                    a.latency,
                                    a.inPort,
                                    a.general,
                                    a.trueBuses | b.trueBuses,
                                    a.falseBuses | b.falseBuses));
                }
            }
        }
        return new ArrayList<>(found.values());
    }
}
