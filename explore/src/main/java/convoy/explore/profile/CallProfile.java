package convoy.explore.profile;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Program;
import convoy.common.sim.CallTree;
import convoy.explore.profile.Places.Frame;
import convoy.explore.profile.Places.Function;
import convoy.explore.profile.Places.Line;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A run's cycles by function, call and source line, with inlined functions as frames of their own.
 *
 * <p>Under recursion a cycle counts once for each function and line on the stack, and for the outermost call of each
 * function. So no total exceeds the run, and the calls of a function add up to its total.
 */
public final class CallProfile {
    static final class FunctionCost {
        final Function function;
        final Map<Line, Long> ownByLine = new LinkedHashMap<>();
        final List<Call> callers = new ArrayList<>();
        final List<Call> callees = new ArrayList<>();
        long own;
        long total;
        boolean emulates;

        FunctionCost(Function function) {
            this.function = function;
        }

        /** Inlined calls cannot be counted. */
        long calls() {
            return callers.stream().mapToLong(call -> call.count).sum();
        }

        boolean isInlined() {
            return callers.stream().anyMatch(call -> call.site.inlined());
        }
    }

    record Site(Frame caller, Function callee, boolean inlined) {}

    static final class Call {
        final Site site;
        long count;
        long cycles;

        Call(Site site) {
            this.site = site;
        }
    }

    static final class LineCost {
        /** With the code without lines, such as the library and emulation, that the line called. */
        long cycles;
        /** With all callees. */
        long total;
    }

    /** The emulation that one line caused, or a function without lines. */
    static final class Emulation {
        final Set<String> routines = new TreeSet<>();
        long cycles;
    }

    /** A box of the flame graph. A recursive call goes back to the function's first box. */
    static final class Flame {
        final Map<Function, Flame> callees = new LinkedHashMap<>();
        long own;
        long total;
        boolean inlined;

        private long addUp() {
            total = own + callees.values().stream().mapToLong(Flame::addUp).sum();
            return total;
        }
    }

    /**
     * The top of a chain of frames.
     *
     * @param cause the innermost frame with a line, or else the innermost outside emulation
     * @param routine the emulation routine that the chain has entered, if it has
     */
    private record Top(
            Flame flame,
            @Nullable Frame frame,
            @Nullable Frame cause,
            @Nullable String routine) {}

    final Program program;
    final CallTree tree;
    final Places places;
    final Flame flame = new Flame();
    final Map<Line, LineCost> lines = new LinkedHashMap<>();
    final Map<Frame, Emulation> emulation = new LinkedHashMap<>();
    final long[] executions;

    private final Predicate<String> emulates;
    private final Map<Function, FunctionCost> functions = new LinkedHashMap<>();
    private final Map<Site, Call> calls = new HashMap<>();
    private final Map<String, Integer> namesakes = new HashMap<>();

    // What is on the stack at the context being visited.
    private final Map<Function, Flame> activeFunctions = new HashMap<>();
    private final Set<Line> activeLines = new HashSet<>();

    /** {@code emulates} tells whether a symbol's procedure stands in for an operation that the machine lacks. */
    public CallProfile(Program program, CallTree tree, Predicate<String> emulates) {
        this.program = program;
        this.tree = tree;
        this.emulates = emulates;
        places = new Places(program);
        executions = new long[program.instructions().size()];
        tree.roots().forEach(root -> visit(root, new Top(flame, null, null, null)));
        flame.addUp();
        tree.calls().entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparingInt(CallTree.Edge::from).thenComparingInt(CallTree.Edge::to)))
                .forEach(counted -> {
                    List<Frame> chain = places.ofCall(counted.getKey().from());
                    Function callee = places.functionAt(counted.getKey().to());
                    call(new Site(chain.get(chain.size() - 1), callee, false)).count += counted.getValue();
                });
        functions.keySet().forEach(function -> namesakes.merge(function.name(), 1, Integer::sum));
    }

    long cycles() {
        return flame.total;
    }

    /** By descending total. */
    List<FunctionCost> functions() {
        return descending(functions.values(), cost -> cost.total);
    }

    /** With the file, if another function has that name. */
    String nameOf(Function function) {
        boolean plain = function.file().isEmpty() || namesakes.getOrDefault(function.name(), 0) < 2;
        return plain ? function.name() : function.name() + " of " + function.file();
    }

    static <T> List<T> descending(Collection<T> items, ToLongFunction<T> cycles) {
        return items.stream()
                .sorted(Comparator.comparingLong(cycles).reversed())
                .toList();
    }

    private void visit(CallTree.Context context, Top top) {
        context.executions().forEach((address, count) -> {
            executions[address] += count;
            places.divide(address, count).forEach((chain, cycles) -> {
                List<Runnable> undo = new ArrayList<>();
                charge(descend(top, chain, cycles, undo), cycles);
                undo.forEach(Runnable::run);
            });
        });
        for (CallTree.Context callee : context.callees()) {
            if (callee.cycles() > 0) {
                List<Runnable> undo = new ArrayList<>();
                int entry = callee.call().to();
                Top site = descend(top, places.ofCall(callee.call().from()), callee.cycles(), undo);
                Function function = places.functionAt(entry);
                cost(function).emulates |= site.routine() != null || emulates.test(places.symbolAt(entry));
                visit(callee, enter(site, new Frame(function, Line.NONE), false, callee.cycles(), undo));
                undo.forEach(Runnable::run);
            }
        }
    }

    /** The chain's first frame is its procedure, which a call has entered already unless it is the outermost. */
    private Top descend(Top from, List<Frame> chain, long cycles, List<Runnable> undo) {
        Top top = from;
        for (int i = 0; i < chain.size(); i++) {
            top = enter(top, chain.get(i), i > 0, cycles, undo);
        }
        return top;
    }

    private Top enter(Top below, Frame frame, boolean inlined, long cycles, List<Runnable> undo) {
        Function function = frame.function();
        Flame box = activeFunctions.get(function);
        if (box == null) {
            box = below.flame().callees.computeIfAbsent(function, unused -> new Flame());
            box.inlined |= inlined;
            activeFunctions.put(function, box);
            undo.add(() -> activeFunctions.remove(function));
            cost(function).total += cycles;
            if (below.frame() != null) {
                call(new Site(below.frame(), function, inlined)).cycles += cycles;
            }
        }
        if (hasLine(frame) && activeLines.add(frame.line())) {
            undo.add(() -> activeLines.remove(frame.line()));
            line(frame).total += cycles;
        }
        String routine = below.routine() == null && cost(function).emulates ? function.name() : below.routine();
        boolean causes = hasLine(frame) || (routine == null && (below.cause() == null || !hasLine(below.cause())));
        return new Top(box, frame, causes ? frame : below.cause(), routine);
    }

    private void charge(Top top, long cycles) {
        Frame frame = requireNonNull(top.frame());
        top.flame().own += cycles;
        cost(frame.function()).own += cycles;
        cost(frame.function()).ownByLine.merge(frame.line(), cycles, Long::sum);
        Frame cause = top.cause();
        if (cause != null && hasLine(cause)) {
            line(cause).cycles += cycles;
        }
        if (cause != null && top.routine() != null) {
            Emulation caused = emulation.computeIfAbsent(cause, unused -> new Emulation());
            caused.cycles += cycles;
            caused.routines.add(top.routine());
        }
    }

    static boolean hasLine(Frame frame) {
        return frame.line().number() > 0;
    }

    private LineCost line(Frame frame) {
        return lines.computeIfAbsent(frame.line(), unused -> new LineCost());
    }

    private FunctionCost cost(Function function) {
        return functions.computeIfAbsent(function, FunctionCost::new);
    }

    private Call call(Site site) {
        return calls.computeIfAbsent(site, unused -> {
            Call call = new Call(site);
            cost(site.caller().function()).callees.add(call);
            cost(site.callee()).callers.add(call);
            return call;
        });
    }
}
