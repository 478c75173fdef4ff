package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.Effect;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Implementation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fills a jump's delay slots from its target: the target's first instructions are merged into the free buses of the
 * last ones before the jump, which then lands past them. Behind a conditional jump the copies carry its guard, unless
 * they are harmless on the other path.
 *
 * <p>Requires that both superblocks are scheduled. Guarantees that no instruction which is copied is changed, and that whole
 * instructions are copied or none.
 */
public final class DelaySlots {
    /** How many cycles before the jump the superblock's own moves may still conflict with a copied one. */
    private static final int LOOK_BEHIND = 4;

    private final Workspace work;
    private final Workspace target;
    private final MachineInstr exit;

    /** The cycle at which the jump takes effect. */
    private final int leaves;

    /** The superblock's own moves, and those already taken from other targets. */
    private final List<Transport> own = new ArrayList<>();

    private DelaySlots(Workspace work, Schedule.Leave leave, Workspace target) {
        this.work = work;
        this.target = target;
        this.exit = leave.instr();
        this.leaves = leave.time();
        for (int time = Math.max(0, leaves - work.target.delaySlots() - LOOK_BEHIND); time < leaves; time++) {
            own.addAll(movesAt(work, time));
        }
    }

    /** Adds to a schedule as many of the target's instructions as fit, and returns their number. */
    public static int fill(Schedule schedule, int exitIndex, Schedule target) {
        if (schedule.work.target.machine().writesBackResults()) {
            // A trigger would be parted from its write-back.
            return 0;
        }
        List<Schedule.Leave> leaves = schedule.leaves();
        Schedule.Leave leave = leaves.get(exitIndex);
        int delay = schedule.work.target.delaySlots() + 1;
        Schedule.Leave first = target.leaves().get(0);
        int straight = first.instr().operation == null ? first.time() - 1 : first.time() - delay;
        int room =
                leave.time() - (exitIndex == 0 ? 0 : leaves.get(exitIndex - 1).time());
        DelaySlots slots = new DelaySlots(schedule.work, leave, target.work);
        // Only rows from a jump on are changed, and only rows before one are copied, so the two never meet.
        // The rows are read before any is changed, since a loop's target is the loop itself.
        List<List<Transport>> head = IntStream.range(0, Math.max(0, Math.min(Math.min(straight, room), delay)))
                .mapToObj(time -> movesAt(target.work, time))
                .toList();
        int mark = schedule.work.undoLog.mark();
        for (int count = head.size(); count > 0; count--) {
            if ((schedule != target || leave.time() - count >= count) && slots.take(head.subList(0, count))) {
                return count;
            }
            schedule.work.undoLog.undo(mark);
        }
        return 0;
    }

    private static List<Transport> movesAt(Workspace work, int time) {
        return IntStream.range(0, work.network.busCount())
                .mapToObj(bus -> work.table.transportOn(time, bus))
                .filter(Objects::nonNull)
                .toList();
    }

    private boolean take(List<List<Transport>> head) {
        int shift = leaves - head.size();
        List<Runnable> records = new ArrayList<>();
        for (int time = 0; time < head.size(); time++) {
            if (!takeLongImmediate(time, shift)) {
                return false;
            }
            for (Transport move : head.get(time)) {
                if (!take(move, shift, records)) {
                    return false;
                }
            }
        }
        records.forEach(Runnable::run);
        return true;
    }

    private boolean takeLongImmediate(int time, int shift) {
        int id = target.table.longImmediate(time);
        if (id < 0) {
            return true;
        }
        LiveRange liveRange = target.occupancy.liveRange(id);
        int until = Math.min(liveRange.to + shift, leaves);
        if (!work.occupancy.isUnmarked(liveRange.location, liveRange.from + shift, until)
                || !work.table.takeTemplate(target.table.templateBuses(time), time + shift, work.occupancy.nextId())) {
            return false;
        }
        work.occupancy.addForeign(liveRange.value, liveRange.location, liveRange.from + shift, until);
        return true;
    }

    private boolean take(Transport move, int shift, List<Runnable> records) {
        int time = move.time + shift;
        LiveRange source = move.source;
        boolean readsEntry = source != null && source.from == 0 && source.writer == null;
        if (source != null
                && readsEntry
                && work.occupancy.at(source.location, time) != work.occupancy.at(source.location, leaves)) {
            return false;
        }
        Bank destination = work.network.bankAt(move.destination);
        boolean operand = destination.kind() == Bank.Kind.OPERAND || destination.kind() == Bank.Kind.TRIGGER;
        LiveRange written = requireNonNull(target.occupancy.at(move.destination, operand ? move.time : move.time + 1));
        // A call on the other path may have set the return address, which nothing there marks as in use.
        boolean harmless = move.destination != work.target.convention().returnAddress()
                && isFree(written, shift, operand ? leaves - 1 : leaves, records);
        if (!harmless && (operand || isInUse(move.destination, time + 1))) {
            return false;
        }
        Implementation unit = move.starts;
        if (unit != null) {
            MachineInstr instr = requireNonNull(move.instr);
            if (!start(instr, unit, move.time, shift, records)) {
                return false;
            }
            harmless = instr.speculable && !instr.operation().touchesMemory() && time + unit.drain() <= leaves;
        }
        boolean needsGuard = !harmless && !exit.exit().last();
        // A guard in a result port would not survive the target's own operations.
        if (needsGuard
                && (exit.guard == null
                        || move.guard != Value.NOWHERE
                        || work.target.guards().inPort())) {
            return false;
        }
        int guard = needsGuard ? work.useGuard(requireNonNull(exit.guard), time) : move.guard;
        boolean inverted = needsGuard ? exit.inverted : move.inverted;
        Transport copy = needsGuard && guard < 0
                ? null
                : work.table.connect(
                        move.value,
                        source,
                        destination,
                        time,
                        guard < 0 ? Router.ANY_BUS : work.target.guards().buses(inverted));
        if (copy == null) {
            return false;
        }
        copy.destination = move.destination;
        copy.guard = guard;
        copy.inverted = inverted;
        copy.starts = unit;
        copy.instr = move.instr;
        return true;
    }

    /** Whether the superblock has no use for a location while the target's live range lasts, as far as a given cycle. */
    private boolean isFree(LiveRange liveRange, int shift, int limit, List<Runnable> records) {
        int from = liveRange.from + shift;
        int to = Math.max(from, Math.min(liveRange.to + shift, limit));
        if (!work.occupancy.isUnmarked(liveRange.location, from, to)) {
            return false;
        }
        // A guard register is claimed at once, so that the exit's own guard is not kept over it.
        if (liveRange.bank.kind() == Bank.Kind.REGISTERS
                && Arrays.stream(work.target.guards().locations()).anyMatch(each -> each == liveRange.location)) {
            work.occupancy.addForeign(null, liveRange.location, from, to);
        } else {
            records.add(() -> work.occupancy.addForeign(null, liveRange.location, from, to));
        }
        return true;
    }

    /** Whether the superblock still reads or writes a register once a new value would have arrived in it. */
    private boolean isInUse(int location, int arrival) {
        return Arrays.stream(work.target.guards().locations()).anyMatch(each -> each == location)
                || own.stream()
                        .anyMatch(move -> (move.destination == location && move.time + 1 >= arrival)
                                || (move.source != null && move.source.location == location && move.time >= arrival));
    }

    private boolean start(MachineInstr instr, Implementation unit, int original, int shift, List<Runnable> records) {
        int time = original + shift;
        if (unit.invalidated().length > 0 || !work.table.start(unit, time)) {
            return false;
        }
        for (int i = 0; i < unit.outputs().length; i++) {
            LiveRange result = requireNonNull(
                    target.occupancy.at(work.bank(unit.outputs()[i]).first(), original + unit.latencies()[i]));
            if (!isFree(result, shift, Integer.MAX_VALUE, records)) {
                return false;
            }
        }
        return !hasEffect(instr)
                || own.stream()
                        .noneMatch(
                                move -> move.instr != null && move.time >= time - 1 && mustPrecede(move.instr, instr));
    }

    private static boolean hasEffect(MachineInstr instr) {
        return instr.kind != MachineInstr.Kind.EXIT
                && (instr.operation().touchesMemory() || instr.effect == Effect.ORDERED);
    }

    private static boolean mustPrecede(MachineInstr first, MachineInstr second) {
        return hasEffect(first)
                && Stream.of(first, second)
                        .anyMatch(instr -> instr.outputs.length == 0 || instr.effect == Effect.ORDERED);
    }
}
