package convoy.backend.schedule;

import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Bank;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Operation scheduling of one sequence. Each machine instruction is placed in turn, in the best gap that it finds,
 * however early; this class's own part is the exits. At each, a parallel copy brings values to where the target expects
 * them, and the jump is then moved up as far as the work before it fits into its delay slots.
 *
 * <p>Requires a sequence that has been spilled to fit the registers.
 *
 * <p>Guarantees that every exit takes effect with its demands met, the effects before it done and no operation still in
 * a pipeline. It throws {@link Stuck} if it finds no place, which cannot happen for the order that needs fewest
 * registers: after everything placed so far, the machine is in the state of a sequential program.
 */
final class SuperblockScheduler {
    /** How many cycles earlier than its plain place a jump is tried at most. */
    private static final int MAX_RETRIES = 5;

    private final Workspace work;
    private final PortEviction eviction;
    private final InstrPlacer placer;
    private final Occupancy occupancy;
    private final List<MachineInstr> instrs;
    private final int delay;

    // By position: the mark in the undo log and the number of moves before the machine instruction was placed.
    private final int[] marks;
    private final int[] firstMoves;
    private int lastExit = -1;
    private List<LiveRange> demanded = List.of();

    SuperblockScheduler(Sequence sequence, Tactics tactics) {
        this(sequence, tactics, sequence.dependences().plan.allocation.usable());
    }

    SuperblockScheduler(Sequence sequence, Tactics tactics, List<Integer> registers) {
        work = new Workspace(sequence, tactics, 0, registers);
        eviction = new PortEviction(work);
        placer = new InstrPlacer(work, eviction);
        occupancy = work.occupancy;
        instrs = sequence.instrs();
        delay = work.target.delaySlots() + 1;
        marks = new int[instrs.size()];
        firstMoves = new int[instrs.size()];
    }

    Schedule run() {
        Map<Value, Integer> locations = new LinkedHashMap<>();
        for (Value value : work.sequence.dependences().entering) {
            if (value.entryLocation != Value.NOWHERE) {
                locations.put(value, value.entryLocation);
            }
        }
        return run(0, locations);
    }

    /**
     * Schedules the machine instructions from a position on, with the values that are live there in the given
     * locations.
     */
    Schedule run(int start, Map<Value, Integer> locations) {
        locations.forEach((value, location) -> {
            LiveRange liveRange = occupancy.add(value, location, 0, 0, null);
            if (work.nextUses.lastUse[value.id] >= start) {
                occupancy.open(liveRange);
            }
        });
        instrs.subList(0, start).forEach(instr -> work.starts[instr.id] = -1);
        lastExit = start - 1;
        for (int position = start; position < instrs.size(); position++) {
            if (instrs.get(position).kind == MachineInstr.Kind.EXIT) {
                exit(position);
            } else {
                place(position, position + 1);
            }
        }
        return new Schedule(work, List.copyOf(placer.departures));
    }

    private void place(int from, int to) {
        for (int position = from; position < to; position++) {
            begin(position);
            placer.place(instrs.get(position));
        }
    }

    private void begin(int position) {
        work.position = position;
        marks[position] = work.undoLog.mark();
        firstMoves[position] = work.table.transportCount();
    }

    private void exit(int position) {
        MachineInstr instr = instrs.get(position);
        begin(position);
        int needed = prepare(position, true);
        int time = instr.operation == null
                ? settled(instr.exit().last() ? needed : Math.max(needed, 1))
                : jump(position, needed);
        if (time > needed && instr.operation != null) {
            time = jumpEarlier(position, needed, time);
        }
        for (LiveRange liveRange : demanded) {
            occupancy.read(liveRange, time);
            if (occupancy.home(liveRange.value()) != liveRange
                    || liveRange.value().isImmediate()) {
                occupancy.close(liveRange);
            }
        }
        instr.forEachUse(work::releaseIfDead);
        placer.departures.add(new Departure(instr, time));
        lastExit = position;
    }

    /** Meets an exit's demands, and returns the first cycle at which everything before it is done. */
    private int prepare(int position, boolean withOperands) {
        MachineInstr exit = instrs.get(position);
        work.position = position;
        demanded = new ParallelCopy(work, eviction, placer).fill(exit, exit.demands, withOperands);
        int needed = placer.departures.isEmpty()
                ? 0
                : placer.departures.get(placer.departures.size() - 1).time();
        // A debugger needs a cycle to stop at between the last effect and the exit.
        int pause = work.sequence.dependences().plan.function().inSourceOrder ? 1 : 0;
        needed += pause;
        for (LiveRange liveRange : demanded) {
            needed = Math.max(needed, liveRange.from);
        }
        for (MachineInstr instr : instrs.subList(lastExit + 1, position)) {
            needed = instr.observable ? Math.max(needed, work.starts[instr.id] + 1) : needed;
            needed = instr.inSourceOrder ? Math.max(needed, work.starts[instr.id] + 1 + pause) : needed;
        }
        if (exit.exit().last()) {
            // Copies that nothing read must not make the superblock longer.
            exit.demands.forEach(demand -> removeUnreadCopies(demand.value(), exit, withOperands));
            needed = Math.max(needed, work.table.horizon());
        }
        return needed;
    }

    private void removeUnreadCopies(Value value, MachineInstr exit, boolean withOperands) {
        boolean stillNeeded = withOperands && Arrays.asList(exit.inputs).contains(value);
        for (LiveRange each = value.isImmediate() || stillNeeded ? null : occupancy.newest(value);
                each != null;
                each = each.older) {
            occupancy.removeIfUnread(each);
        }
    }

    private int settled(int needed) {
        int time = needed;
        while (work.table.isInFlight(time)) {
            time++;
        }
        return time;
    }

    private int earliestJump(MachineInstr instr) {
        int afterLast = placer.departures.isEmpty()
                ? 0
                : placer.departures.get(placer.departures.size() - 1).time() - delay + 1;
        return Math.max(Math.max(work.earliest(instr), placer.firstAllowed(instr)), afterLast);
    }

    /** Places the jump in the first gap that is late enough, and returns the cycle at which it takes effect. */
    private int jump(int position, int needed) {
        MachineInstr instr = instrs.get(position);
        int first = Math.max(earliestJump(instr), needed - delay);
        int quiet = Math.max(work.table.horizon(), first);
        int last = Math.max(quiet, placer.latestActivity(instr, true)) + InstrPlacer.LOOK_BACK;
        for (int time = first; time < last; time++) {
            work.router.detours = placer.detours(time, quiet);
            if (!work.table.isInFlight(time + delay) && jumpAt(instr, time)) {
                return time + delay;
            }
        }
        throw new Stuck(instr);
    }

    private boolean jumpAt(MachineInstr instr, int time) {
        int mark = work.undoLog.mark();
        Bank returnAddress = work.network.bankAt(work.target.convention().returnAddress());
        for (MachineOp.Choice choice : instr.operation().choices()) {
            boolean calls = instr.exit().kind() == Exit.Kind.CALL;
            if (placer.start(instr, choice, time)
                    && (!calls
                            || (occupancy.lastUse(returnAddress.first()) <= time
                                    && eviction.overwrite(returnAddress, time + 1, time + 1, null)))) {
                return true;
            }
            work.undoLog.undo(mark);
        }
        return false;
    }

    /** Takes back the last few machine instructions, fixes the jump first, and sees whether they fit around it. */
    private int jumpEarlier(int position, int needed, int plainTime) {
        MachineInstr instr = instrs.get(position);
        int first = Math.max(Math.max(earliestJump(instr), needed - delay), plainTime - delay - MAX_RETRIES);
        int[] firstMovable = {lastExit + 1};
        Stream.concat(Arrays.stream(instr.inputs), Stream.ofNullable(instr.guard))
                .forEach(value -> firstMovable[0] = Math.max(firstMovable[0], work.nextUses.definedAt[value.id] + 1));
        int from = firstMovable[0];
        while (from < position && !hasMoveSince(from, first - 1)) {
            from++;
        }
        if (first >= plainTime - delay || (work.target.guards().inPort() && instr.guard != null)) {
            return plainTime;
        }
        int mark = marks[from];
        for (int time = first; time < plainTime - delay; time++) {
            work.undoLog.undo(mark);
            if (fitsAround(position, from, time)) {
                return time + delay;
            }
        }
        work.undoLog.undo(mark);
        place(from, position);
        return jump(position, prepare(position, true));
    }

    private boolean hasMoveSince(int position, int time) {
        for (int id = firstMoves[position]; id < firstMoves[position + 1]; id++) {
            if (work.table.transport(id).time >= time) {
                return true;
            }
        }
        return false;
    }

    private boolean fitsAround(int position, int from, int time) {
        work.position = from - 1;
        work.router.detours = 0;
        placer.deadline = time + delay;
        try {
            if (!jumpAt(instrs.get(position), time)) {
                return false;
            }
            place(from, position);
            return settled(Math.max(prepare(position, false), time + delay)) == time + delay;
        } catch (Stuck e) {
            return false;
        } finally {
            placer.deadline = 0;
        }
    }
}
