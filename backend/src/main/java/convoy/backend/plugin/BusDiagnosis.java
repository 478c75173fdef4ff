package convoy.backend.plugin;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Traces a machine's problems back to its buses. A bus that is too narrow or cannot run an unconditional move counts as
 * no connection, which looks like a fault of every port on it. Checking the machine again with such buses mended tells
 * which of them are the cause.
 */
final class BusDiagnosis {
    private record Flaw(String bus, boolean narrow) {}

    private final Machine machine;
    private final Function<Machine, List<String>> check;

    BusDiagnosis(Machine machine, Function<Machine, List<String>> check) {
        this.machine = machine;
        this.check = check;
    }

    /** The buses that are to blame, followed by the problems that mending them would leave. */
    List<String> explain(List<String> problems) {
        List<Flaw> flaws = new ArrayList<>();
        for (Bus bus : machine.buses()) {
            if (!BankTable.runsUnguarded(bus)) {
                flaws.add(new Flaw(bus.name(), false));
            }
            if (bus.width() < machine.wordBits()) {
                flaws.add(new Flaw(bus.name(), true));
            }
        }
        List<String> left = flaws.isEmpty() ? problems : check.apply(mended(Set.copyOf(flaws)));
        if (left.containsAll(problems)) {
            return problems;
        }
        // The later buses are tried first, so that of several equal ones the first is blamed.
        Set<Flaw> causes = new HashSet<>(flaws);
        for (int i = flaws.size() - 1; i >= 0; i--) {
            causes.remove(flaws.get(i));
            if (!left.containsAll(check.apply(mended(causes)))) {
                causes.add(flaws.get(i));
            }
        }
        List<String> explained = new ArrayList<>();
        flaws.stream().filter(causes::contains).map(this::describe).forEach(explained::add);
        explained.addAll(left);
        return explained;
    }

    private String describe(Flaw flaw) {
        return "bus " + flaw.bus
                + (flaw.narrow
                        ? ": it is too narrow for the words that it must carry; make it " + machine.wordBits()
                                + " bits wide"
                        : ": it has guards but no always-true guard, so it cannot carry an unconditional move;"
                                + " add <guard><always-true/></guard> to it");
    }

    private Machine mended(Set<Flaw> flaws) {
        List<Bus> buses = machine.buses().stream()
                .map(bus -> new Bus(
                        bus.name(),
                        flaws.contains(new Flaw(bus.name(), true)) ? machine.wordBits() : bus.width(),
                        bus.guards(),
                        bus.hasAlwaysTrueGuard() || flaws.contains(new Flaw(bus.name(), false)),
                        bus.hasAlwaysFalseGuard(),
                        bus.segments(),
                        bus.immediateWidth(),
                        bus.signExtendsImmediates()))
                .toList();
        return machine.withBuses(buses);
    }
}
