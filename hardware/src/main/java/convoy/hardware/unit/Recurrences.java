package convoy.hardware.unit;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Reservations;
import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Repeats the step of a division or a square root. Where the ADF keeps the unit busy for some cycles, a few copies of
 * the step are used again in each of them. Otherwise there is a copy for each bit, and the pipeline cuts between them.
 */
final class Recurrences {
    /**
     * @param template has a wire {@code next_x} for each input {@code x}
     * @param overhead the logic before and after, as the number of steps that would take as long
     */
    record Recurrence(String name, String template, Map<String, ?> parameters, int steps, int overhead) {}

    private final Netlist netlist;
    private final Reservations reservations;

    Recurrences(Netlist netlist, FunctionUnit unit) {
        this.netlist = netlist;
        reservations = new Reservations(unit);
    }

    /** The state after the last step. */
    Wires run(Recurrence recurrence, Wires first, List<Step> users) {
        int steps = recurrence.steps;
        int latency =
                users.stream().mapToInt(user -> user.owner().latency()).min().orElseThrow();
        int cycles = Math.min(steps, (latency - 1) * steps / (steps + recurrence.overhead));
        int interval = users.stream().allMatch(Step::alone) ? interval(users, cycles) : 1;
        if (cycles < 2 || interval < 2) {
            return unroll(recurrence, first, steps).get(steps);
        }
        int perCycle = (steps + cycles - 1) / cycles;
        Signal start = new Gates(netlist)
                .any(
                        recurrence.name + "_start",
                        users.stream().map(user -> user.owner().started()).toList());
        Wires state = first;
        // A loop must be free again when the next operation comes, so a short interval takes several in a row.
        for (int left = steps; left > 0; left -= perCycle * interval) {
            int here = Math.min(left, perCycle * interval);
            Wires registers = netlist.loop(recurrence.name, start, state, (here + perCycle - 1) / perCycle);
            List<Wires> rows = netlist.glued(() -> unroll(recurrence, registers, Math.min(perCycle, here)));
            netlist.iterate(registers, start, state, rows.get(rows.size() - 1));
            state = rows.get((here - 1) % perCycle + 1);
        }
        return state;
    }

    /** The fewest cycles from the trigger of one user to that of the next, up to a limit. */
    private int interval(List<Step> users, int limit) {
        for (int distance = 1; distance < limit; distance++) {
            for (Step first : users) {
                for (Step second : users) {
                    if (reservations.collision(
                                    first.owner().name(), second.owner().name(), distance)
                            == null) {
                        return distance;
                    }
                }
            }
        }
        return limit;
    }

    private List<Wires> unroll(Recurrence recurrence, Wires first, int steps) {
        List<Wires> states = new ArrayList<>(List.of(first));
        for (int i = 0; i < steps; i++) {
            Wires row = netlist.expand(
                    recurrence.template, recurrence.name + "_row" + i, recurrence.parameters, states.get(i));
            Wires next = new Wires();
            first.all().keySet().forEach(name -> next.with(name, row.get("next_" + name)));
            states.add(next);
        }
        return states;
    }
}
