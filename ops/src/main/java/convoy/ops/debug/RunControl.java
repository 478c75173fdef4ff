package convoy.ops.debug;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.debug.DebugProcedure;
import convoy.common.debug.DebugProcedure.Row;
import convoy.common.machine.AddressSpace;
import convoy.common.program.Move;
import convoy.common.sim.CallStack;
import convoy.common.sim.MachineState;
import convoy.common.sim.Monitor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides before each cycle whether the program stops, and holds it there. The simulator's thread calls the methods of
 * {@link Monitor}. Any thread may call the others.
 */
final class RunControl implements Monitor {
    /** Unwinds the simulator when the session ends. */
    static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Is told of events on the simulator's thread. */
    interface Listener {
        void stopped(Stop stop);

        /** Something for the editor's console. */
        void note(String text);

        /** The function whose local was watched has returned. */
        void expired(int id, Watchpoint watchpoint);
    }

    private record Breakpoints(List<StopPoint> all, BitSet addresses) {}

    private final ProgramIndex index;
    private final Listener listener;
    private final String stackSpace;
    private final UnassignedBytes unassigned = new UnassignedBytes();
    private final CodePasses passes = new CodePasses();

    private volatile Breakpoints breakpoints = new Breakpoints(List.of(), new BitSet());
    private final Map<Integer, Watchpoint> watchpoints = new ConcurrentSkipListMap<>();
    private volatile boolean pausing;
    private volatile boolean abandoned;
    private volatile @Nullable Stop stop;

    // These change only on the simulator's thread, or while it is held.
    private @Nullable MachineState state;
    private @Nullable Stepping step;
    private @Nullable StopPoint entry;
    private long lastStop = -1;
    private int previous;

    /** By id, what each watchpoint that the last cycle wrote to held before; nothing if it had no value. */
    private final Map<Integer, byte[]> overwritten = new TreeMap<>();

    /** {@code entry} is where to stop once before any breakpoint, if anywhere. */
    RunControl(ProgramIndex index, @Nullable StopPoint entry, Listener listener) {
        this.index = index;
        this.entry = entry;
        this.listener = listener;
        stackSpace = index.machine.dataSpace(0).map(AddressSpace::name).orElse("");
    }

    void setBreakpoints(List<StopPoint> all) {
        BitSet addresses = new BitSet();
        all.forEach(breakpoint -> addresses.or(breakpoint.addresses));
        breakpoints = new Breakpoints(List.copyOf(all), addresses);
    }

    void setWatchpoints(Map<Integer, Watchpoint> byId) {
        watchpoints.clear();
        watchpoints.putAll(byId);
    }

    /** A watchpoint that ends with the call whose frame the value lies in, if it lies in one. */
    Watchpoint watch(String name, Value.Stored value, int size) {
        CallStack stack = state().stack();
        int depth = 0;
        for (int i = stack.depth(); i > 1 && depth == 0 && value.space().name().equals(stackSpace); i--) {
            CallStack.Frame call = stack.frame(i - 1);
            Routine routine = index.routineAt(call.address());
            DebugProcedure.Frame layout = routine == null ? null : routine.frame;
            if (layout != null
                    && value.address() < call.stackPointer()
                    && value.address() >= SourceFrame.base(layout, call.stackPointer())) {
                depth = i;
            }
        }
        return new Watchpoint(
                name, value.space(), value.address(), size, value.firstBit(), value.width(), depth, passes.call(depth));
    }

    synchronized void pause() {
        pausing = stop == null;
    }

    Stop stop() {
        Stop current = stop;
        if (current == null) {
            throw new ConvoyException("the program is not stopped");
        }
        return current;
    }

    /** Without a step, it runs up to a breakpoint. */
    synchronized void resume(@Nullable Stepping next) {
        step = next;
        stop = null;
        notifyAll();
    }

    synchronized void abandon() {
        abandoned = true;
        notifyAll();
    }

    /** Holds a run that has failed, so that its remains can be looked at. */
    void holdAfterError(String message) {
        Stop.Cause cause = new Stop.Cause("exception", message, List.of());
        Move.SourceLine line = index.rowsAt(state().pc()) == null ? index.lineOf(state().failedMoves()) : null;
        hold(cause, line != null ? line : lineAt(state().pc()), false);
    }

    private MachineState state() {
        return requireNonNull(state);
    }

    @Override
    public void start(MachineState loaded) {
        state = loaded;
    }

    @Override
    public void beforeStore(String space, long address, int units) {
        boolean onStack = space.equals(stackSpace);
        if (!watchpoints.isEmpty()) {
            watchpoints.forEach((id, watchpoint) -> {
                if (watchpoint.overlaps(space, address, units)) {
                    boolean first = onStack && unassigned.contains(Math.max(address, watchpoint.address()));
                    overwritten.computeIfAbsent(id, unused -> first ? new byte[0] : content(watchpoint));
                }
            });
        }
        if (onStack) {
            unassigned.set(address, units, false);
        }
    }

    private byte[] content(Watchpoint watchpoint) {
        return watchpoint.content(state(), index.machine.littleEndian());
    }

    @Override
    public void beforeCycle() {
        if (abandoned) {
            throw new Abandoned();
        }
        int pc = state().pc();
        int depth = state().stack().depth();
        List<Row> rows = index.rowsAt(pc);
        if (pc != previous + 1 || passes.depth() != depth) {
            arrive(pc, depth);
        }
        if (!overwritten.isEmpty()) {
            checkWatchpoints();
        }
        if (step != null || entry != null || pausing || breakpoints.addresses.get(pc)) {
            if (rows == null) {
                checkMoves(pc, depth);
            } else {
                rows.forEach(row -> checkRow(row, depth));
            }
            checkInstruction(pc, depth);
        }
        previous = pc;
    }

    /** Keeps track of calls, returns and loops. */
    private void arrive(int pc, int depth) {
        boolean called = depth > passes.depth();
        passes.arrive(depth, previous, pc);
        Routine routine = called && index.rowsAt(pc) != null ? index.routineAt(pc) : null;
        DebugProcedure.Frame layout = routine == null ? null : routine.frame;
        if (layout != null) {
            unassigned.set(
                    SourceFrame.base(layout, state().stack().frame(depth - 1).stackPointer()), layout.size(), true);
        }
        if (step != null) {
            step.follow(depth);
        }
        if (!watchpoints.isEmpty()) {
            watchpoints.forEach((id, watchpoint) -> {
                if (watchpoint.call() != passes.call(watchpoint.depth())) {
                    watchpoints.remove(id);
                    listener.expired(id, watchpoint);
                }
            });
        }
    }

    private void checkWatchpoints() {
        Map<Integer, String> changed = new TreeMap<>();
        overwritten.forEach((id, before) -> {
            Watchpoint watchpoint = watchpoints.get(id);
            if (watchpoint != null && !Arrays.equals(before, content(watchpoint))) {
                changed.put(id, watchpoint.name());
            }
        });
        overwritten.clear();
        if (!changed.isEmpty()) {
            // The line to show is the store's, unless that was the last thing before a call or a return.
            int pc = state().pc();
            boolean near = index.procedureAt(previous).equals(index.procedureAt(pc));
            hold(
                    new Stop.Cause(
                            "data breakpoint",
                            String.join(", ", changed.values()) + " changed",
                            List.copyOf(changed.keySet())),
                    near ? lineOfStore(previous) : lineAt(pc),
                    false);
        }
    }

    private Move.@Nullable SourceLine lineOfStore(int address) {
        return index.rowsAt(address) != null
                ? lineAt(address)
                : index.lineOf(index.moves(address).stream()
                        .filter(index::accessesMemory)
                        .toList());
    }

    private void checkRow(Row row, int depth) {
        Move.SourceLine line = row.line();
        if (line != null) {
            boolean stepEnds = step != null && row.kind() != Row.Kind.PASSAGE && step.endsAt(line, depth);
            holdIf(breakpoint -> breakpoint.rows.contains(row), stepEnds, line, row.kind() == Row.Kind.ENTRY);
        }
    }

    /** Optimized code has no rows. Its instructions stand for the lines of the moves that are not squashed. */
    private void checkMoves(int pc, int depth) {
        List<Move> moves = index.moves(pc).stream()
                .filter(move -> move.line() != null && state().transported(move).isPresent())
                .toList();
        Move.SourceLine shown = null;
        Set<StopPoint> hit = new HashSet<>();
        for (StopPoint breakpoint : breakpoints.all) {
            Move.SourceLine line = !breakpoint.addresses.get(pc)
                    ? null
                    : moves.stream()
                            .flatMap(move -> requireNonNull(move.line()).frames().stream())
                            .filter(breakpoint.lines)
                            .findFirst()
                            .orElse(null);
            if (line != null && !Objects.equals(breakpoint.lastPass.put(depth, passes.current()), passes.current())) {
                hit.add(breakpoint);
                shown = shown != null ? shown : line;
            }
        }
        Stepping current = step;
        boolean stepEnds = current != null
                && !moves.isEmpty()
                && moves.stream().allMatch(move -> current.endsAt(requireNonNull(move.line()), depth));
        holdIf(hit::contains, stepEnds, shown != null ? shown : index.lineOf(moves), false);
    }

    /** An instruction is stopped at for its own sake only if it has not been for a line. */
    private void checkInstruction(int pc, int depth) {
        if (lastStop != state().cycle()) {
            boolean stepEnds = step != null && step.endsAt(state().cycle(), depth);
            if (stepEnds || pausing || breakpoints.addresses.get(pc) || (entry != null && entry.entries.get(pc))) {
                holdIf(breakpoint -> breakpoint.entries.get(pc), stepEnds, lineAt(pc), false);
            }
        }
        if (pausing) {
            hold(new Stop.Cause("pause", "", List.of()), lineAt(pc), false);
        }
    }

    private void holdIf(
            Predicate<StopPoint> isHit, boolean stepEnds, Move.@Nullable SourceLine line, boolean beginning) {
        List<StopPoint> hit = breakpoints.all.stream()
                .filter(isHit)
                .filter(breakpoint -> meetsCondition(breakpoint, line, beginning))
                .sorted(Comparator.comparing(each -> each.kind))
                .toList();
        List<Integer> ids = hit.stream().map(breakpoint -> breakpoint.id).toList();
        if (entry != null && isHit.test(entry)) {
            entry = null;
            hold(new Stop.Cause("entry", "", ids), line, beginning);
        } else if (!hit.isEmpty()) {
            hold(new Stop.Cause(hit.get(0).kind.reason, "", ids), line, beginning);
        } else if (stepEnds) {
            hold(new Stop.Cause("step", "", ids), line, beginning);
        }
    }

    /** A condition that cannot be told stops the program, lest the user miss the moment. */
    private boolean meetsCondition(StopPoint breakpoint, Move.@Nullable SourceLine line, boolean beginning) {
        if (breakpoint.condition.isBlank()) {
            return true;
        }
        CallStack stack = state().stack();
        SourceFrame frame = new SourceFrame(stack.frame(stack.depth() - 1), stack.depth(), line, beginning);
        try {
            return new Condition(new Values(index, state(), unassigned), frame).holds(breakpoint.condition);
        } catch (ConvoyException | Unavailable e) {
            listener.note("The condition '" + breakpoint.condition + "' cannot be evaluated: " + e.getMessage() + ".");
            return true;
        }
    }

    /** An instruction of optimized code that has no line is shown at that of the last one before it which has. */
    private Move.@Nullable SourceLine lineAt(int address) {
        Routine routine = index.routineAt(address);
        Row row = routine == null ? null : routine.rowAt(address);
        if (row != null) {
            return row.line();
        }
        return IntStream.iterate(address, at -> at >= index.procedureAt(address).address(), at -> at - 1)
                .mapToObj(at -> index.lineOf(index.moves(at)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private void hold(Stop.Cause cause, Move.@Nullable SourceLine line, boolean beginning) {
        Stop here = new Stop(cause, state(), new Values(index, state(), unassigned), line, beginning);
        lastStop = state().cycle();
        synchronized (this) {
            stop = here;
            pausing = false;
        }
        listener.stopped(here);
        synchronized (this) {
            try {
                while (stop != null && !abandoned) {
                    wait();
                }
            } catch (InterruptedException e) {
                abandoned = true;
                Thread.currentThread().interrupt();
            }
        }
        if (abandoned) {
            throw new Abandoned();
        }
    }
}
