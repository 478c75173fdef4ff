package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Bank;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Register allocation in a pipelined loop. A live range there lasts only as far as its readers need, and
 * never longer than one initiation interval, after which the next iteration's value takes its place. A value that must
 * live longer is copied on, since there is no modulo variable expansion.
 *
 * <p>Requires a reservation table that wraps around. Guarantees that each carried value is in its entry register when
 * the next iteration reads it.
 */
final class KernelValues {
    /** Each copy keeps a value for another initiation interval, and few are needed for more stages than this. */
    private static final int MAX_COPIES = 4;

    /** A result that can stay in its port for fewer cycles gets a register at once, which is taken back if unread. */
    private static final int SHORT_STAY = 4;

    private final Workspace work;
    private final Occupancy occupancy;
    private final LoopShape shape;
    private final int initiationInterval;

    /** The live range of each carried value in its own register. */
    private final Map<Value, LiveRange> homes = new HashMap<>();

    /** The operand ports that keep one value throughout the loop. */
    final Map<Bank, Value> pinned = new LinkedHashMap<>();

    KernelValues(Workspace work, LoopShape shape) {
        this.work = work;
        this.occupancy = work.occupancy;
        this.shape = shape;
        this.initiationInterval = work.table.initiationInterval;
        shape.invariants.forEach(value -> occupancy.addStanding(value, value.entryLocation, false));
        shape.carried
                .keySet()
                .forEach(value -> homes.put(value, occupancy.addStanding(value, value.entryLocation, true)));
    }

    /** Leaves a constant in an operand port if every operation that has no other unit wants the same one there. */
    void pinPorts() {
        Map<Integer, Value> wishes = new TreeMap<>();
        Set<Integer> contested = new HashSet<>();
        for (MachineInstr instr : shape.body()) {
            List<MachineOp.Choice> choices = instr.kind == MachineInstr.Kind.OPERATION
                    ? instr.operation().choices()
                    : List.of();
            boolean elsewhere = choices.stream()
                            .map(choice -> choice.implementation().unit())
                            .distinct()
                            .count()
                    > 1;
            Map<Integer, Value> fixed = new HashMap<>();
            Set<Integer> used = new HashSet<>();
            for (MachineOp.Choice choice : choices) {
                for (int i = 0; i < choice.order().length; i++) {
                    int port = choice.implementation().inputs()[i];
                    used.add(port);
                    if (i != choice.implementation().trigger()
                            && work.bank(port).holds()
                            && shape.isFixed(instr.inputs[choice.order()[i]])) {
                        fixed.put(port, instr.inputs[choice.order()[i]]);
                    }
                }
            }
            fixed.forEach(wishes::putIfAbsent);
            used.stream()
                    .filter(port -> !elsewhere && (!fixed.containsKey(port) || wishes.get(port) != fixed.get(port)))
                    .forEach(contested::add);
        }
        wishes.forEach((port, value) -> {
            // Of units that can stand in for each other, one must stay free for changing operands.
            if (!contested.contains(port)
                    && shape.body().stream().allMatch(instr -> canDoWithout(instr, port, value))) {
                pinned.put(work.bank(port), value);
                occupancy.addStanding(value, work.bank(port).first(), false);
            }
        });
    }

    private boolean canDoWithout(MachineInstr instr, int port, Value value) {
        return instr.operation == null
                || instr.operation.choices().stream()
                        .anyMatch(choice -> IntStream.range(0, choice.order().length)
                                .allMatch(i -> {
                                    int used = choice.implementation().inputs()[i];
                                    Value kept = used == port ? value : pinned.get(work.bank(used));
                                    return kept == null || kept == instr.inputs[choice.order()[i]];
                                }));
    }

    /** The first cycle in which a value may be written to the register that carries it on, or 0. */
    int firstWrite(Value value) {
        int first = 0;
        for (Map.Entry<Value, Value> entry : shape.carried.entrySet()) {
            first = entry.getValue() == value
                    ? Math.max(first, requireNonNull(homes.get(entry.getKey())).firstWrite())
                    : first;
        }
        return first;
    }

    /** The first cycle in which a value can be read, given what is fixed about the register that carries it. */
    int firstRead(Value value) {
        LiveRange home = homes.get(value);
        return home == null ? 0 : home.firstWrite() - initiationInterval + 1;
    }

    /** The register that a value is both the old and, conditionally, the new content of, or null. */
    @Nullable
    LiveRange sharedHome(Value old, Value next) {
        return shape.carried.get(old) == next ? homes.get(old) : null;
    }

    /** Writes a value to the registers that carry it to the next iteration. */
    boolean carry(Value value) {
        for (Map.Entry<Value, Value> entry : shape.carried.entrySet()) {
            LiveRange home = requireNonNull(homes.get(entry.getKey()));
            if (entry.getValue() == value && occupancy.at(home.location, 0) == null) {
                int first = Math.max(home.firstWrite(), occupancy.ready(value));
                if (!write(value, home.location, first, Math.min(home.lastWrite(), first + initiationInterval), home)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Writes a value to a register of its own in one of the cycles. */
    boolean write(Value value, int register, int first, int last, @Nullable LiveRange replaced) {
        for (int time = first; time <= last; time++) {
            int mark = work.undoLog.mark();
            Transport move = bringNear(value, time)
                    ? work.router.route(value, work.network.bankAt(register), time, Router.ANY_BUS)
                    : null;
            if (move != null && settle(value, register, move, replaced)) {
                return true;
            }
            work.undoLog.undo(mark);
        }
        return false;
    }

    boolean settle(Value value, int register, Transport move, @Nullable LiveRange replaced) {
        if (replaced != null && !occupancy.fixWrite(replaced, move.time)) {
            return false;
        }
        occupancy.read(
                occupancy.add(value, register, move.time + 1, move.time + initiationInterval, move), move.time + 1);
        return true;
    }

    /** Copies a value from register to register until one more copy can take it to a cycle. */
    boolean bringNear(Value value, int time) {
        for (int copies = 0; !shape.isFixed(value) && copies <= MAX_COPIES; copies++) {
            int reach = -1;
            for (LiveRange each = occupancy.newest(value); each != null; each = each.older) {
                reach = each.readers >= 0 ? Math.max(reach, occupancy.lastReadable(each, time)) : reach;
            }
            if (reach + initiationInterval >= time) {
                return true;
            }
            if (!copyToRegister(value, reach, -1, true)) {
                return false;
            }
        }
        return shape.isFixed(value);
    }

    /** Records a result, and gives a register to the value before it in the port if that still has readers to come. */
    boolean receive(Bank port, int from, int to, @Nullable Value value) {
        if (!occupancy.isUnmarked(port.first(), from, to)) {
            return false;
        }
        LiveRange old = occupancy.lastBefore(port.first(), from);
        LiveRange fresh = occupancy.add(value, port.first(), from, to, null);
        // Other iterations may be about to use the port, and by the time of a late reader no move may be free.
        int last = occupancy.lastReadable(fresh, from + SHORT_STAY);
        if (value != null
                && last < from + SHORT_STAY
                && work.outlives(value)
                && !shape.carried.containsValue(value)
                && !copyToRegister(value, last, port.id(), false)) {
            return false;
        }
        if (old == null || old.value == null || !work.outlives(old.value) || occupancy.newest(old.value) != old) {
            return true;
        }
        return copyToRegister(old.value, occupancy.lastReadable(old, old.from + initiationInterval), port.id(), false);
    }

    private boolean copyToRegister(Value value, int last, int from, boolean late) {
        int first = Math.max(occupancy.ready(value), last - initiationInterval + 1);
        for (int file : work.filesFor(value, from)) {
            for (int i = 0; i <= last - first; i++) {
                int time = late ? last - i : first + i;
                int register = roomiest(file, time + 1, late ? initiationInterval : 1);
                int mark = work.undoLog.mark();
                Transport move = register < 0 ? null : work.router.route(value, work.bank(file), time, Router.ANY_BUS);
                if (move != null && occupancy.isUnmarked(register, time + 1, time + 1)) {
                    LiveRange copy = occupancy.add(value, register, time + 1, time + 1, move);
                    // No route may borrow the register while the value has readers to come.
                    if (!late) {
                        occupancy.open(copy);
                    }
                    return true;
                }
                work.undoLog.undo(mark);
            }
        }
        return false;
    }

    /** The register of a file that stays free longest from a cycle, if that is at least so long; or -1. */
    int roomiest(int file, int from, int least) {
        int best = -1;
        int longest = least - 1;
        for (int register : work.usable[file]) {
            int length = 0;
            while (occupancy.openIn(register) == null
                    && length < initiationInterval
                    && occupancy.at(register, from + length) == null) {
                length++;
            }
            best = length > longest ? register : best;
            longest = Math.max(length, longest);
            if (longest == initiationInterval) {
                break;
            }
        }
        return best;
    }
}
