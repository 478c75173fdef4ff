package convoy.backend;

import static convoy.common.Plurals.count;

import convoy.backend.analysis.Loop;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.MachineInstr;
import convoy.backend.mir.Block;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Target;
import convoy.backend.schedule.Iteration;
import convoy.backend.schedule.LoopBound;
import convoy.backend.schedule.LoopPaths;
import convoy.common.job.Diagnostic;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains an inner loop of the finished code: the cycles that it takes, its lower bound, and what lies between. */
final class Remarks {
    /** Something is named as a cause if it accounts for this part of the cycles above the bound. */
    private static final double MATERIAL = 0.25;

    /** A limit is the only cause if it alone takes this part of the cycles. */
    private static final double MOST = 0.75;

    /** Two to add up the address, one to give it to the memory, and one for the value. */
    private static final double SPILL_MOVES = 4;

    private static final Comparator<LoopPaths.Path> BY_CYCLES = Comparator.comparingInt(LoopPaths.Path::cycles);

    private final Target target;
    private final Loop loop;
    private final LoopPaths paths;
    private final LoopPaths.Path likeliest;
    private final Iteration iteration;
    private final LoopBound bound;

    private Remarks(Target target, Loop loop, LoopPaths paths, LoopPaths.Path likeliest) {
        this.target = target;
        this.loop = loop;
        this.paths = paths;
        this.likeliest = likeliest;
        this.iteration = new Iteration(likeliest.legs());
        this.bound = LoopBound.of(iteration);
    }

    /** One for each inner loop that can end. */
    static List<Diagnostic> about(FunctionPlan plan, LoopPaths paths) {
        return plan.allocation.superblocks().loops.innerFirst.stream()
                .filter(loop -> loop.parent != null
                        && loop.children.isEmpty()
                        && loop.blocks.stream().anyMatch(block -> block.end.op != Op.JUMP))
                .sorted(Comparator.comparing((Loop loop) -> loop.header.remainder)
                        .thenComparingInt(loop -> loop.header.id))
                .flatMap(loop -> paths.greatest(loop, Comparator.comparingDouble(LoopPaths.Path::chance)).stream()
                        .map(path -> new Remarks(plan.machine.target, loop, paths, path).text(plan.name())))
                .map(text -> new Diagnostic(Diagnostic.Severity.REMARK, text))
                .toList();
    }

    private String text(String function) {
        Block header = loop.header;
        Move.SourceLine line = line();
        int fastest = paths.greatest(loop, BY_CYCLES.reversed()).orElseThrow().cycles();
        int slowest = paths.greatest(loop, BY_CYCLES).orElseThrow().cycles();
        List<String> causes = causes();
        return (line == null ? "" : place(line) + ": ")
                + "in function " + function + ": "
                + (header.remainder
                        ? "an inner loop's slow version, for trips left over or pointers that overlap,"
                        : "an inner loop")
                + " takes " + each(likeliest.cycles()) + " cycles per iteration"
                + (fastest == slowest
                        ? ""
                        : " on its likeliest path (" + each(fastest) + " to " + each(slowest) + " on any)")
                + (loop.hasCall() ? ", besides what it calls" : "")
                + (header.unrolled > 1 ? ", unrolled " + header.unrolled + " times" : "")
                + (paths.stages(loop) > 0 ? ", pipelined in " + paths.stages(loop) + " stages" : "")
                + (header.counted ? ", as a hardware loop" : "")
                + "; its lower bound is " + each(bound.cycles()) + ", set by " + bound.cause()
                + (causes.isEmpty() ? "" : "; the rest is due to " + String.join(", and to ", causes));
    }

    /** Per iteration of the source's loop. */
    private String each(double cycles) {
        return String.format(Locale.ROOT, "%.2f", cycles / loop.header.unrolled);
    }

    /** The line of the test that repeats the loop or else leaves it. Other code in it may come from anywhere. */
    private Move.@Nullable SourceLine line() {
        Stream<Block> tests = loop.blocks.stream()
                .filter(block -> !block.successors.stream().allMatch(loop::contains))
                .sorted(Comparator.comparing(block -> !block.successors.contains(loop.header)));
        return Stream.concat(tests.map(block -> block.end), loop.blocks.stream().flatMap(block -> block.nodes.stream()))
                .map(node -> node.line)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static String place(Move.SourceLine line) {
        return line.file() + ":" + line.line();
    }

    private List<String> causes() {
        List<String> causes = new ArrayList<>();
        if (likeliest.cycles() - bound.cycles() < 1) {
            return causes;
        }
        double least = MATERIAL * (likeliest.cycles() - bound.cycles());
        Iteration.Chain aliasing = aliasing(least);
        if (aliasing != null) {
            causes.add("possible aliasing of " + access(aliasing.suspects().get(0)) + " and "
                    + access(aliasing.suspects().get(1)));
        }
        if (iteration.spills() * Math.max(1, SPILL_MOVES / target.network().busCount()) >= least) {
            causes.add(count(iteration.spills(), "spill or reload", "spills and reloads"));
        }
        Limit limit = tightestLimit();
        boolean limited =
                limit.cycles >= Math.max(bound.cycles() + least, aliasing == null ? 0 : aliasing.cycles() + 1);
        boolean explained = !causes.isEmpty() || (limited && limit.cycles >= MOST * likeliest.cycles());
        if (limited) {
            causes.add(limit.cause);
        }
        if (!explained) {
            causes.add("conflicts over units and ports");
        }
        return causes;
    }

    /** The chain that holds the loop up only because two of its accesses might overlap, if there is one. */
    private Iteration.@Nullable Chain aliasing(double least) {
        Iteration.Chain recurrence = iteration.recurrence(true);
        if (!recurrence.suspects().isEmpty() && recurrence.cycles() >= bound.cycles() + least) {
            return recurrence;
        }
        Iteration.Chain path = iteration.criticalPath(true);
        double without = Math.max(bound.cycles(), iteration.criticalPath(false).cycles());
        return paths.stages(loop) == 0 && path.cycles() >= without + least ? path : null;
    }

    /** Something that the loop could not be faster than if it stayed as it is. */
    private record Limit(double cycles, String cause) {}

    private Limit tightestLimit() {
        int buses = target.network().busCount();
        int chain = paths.stages(loop) > 0 ? 0 : iteration.criticalPath(false).cycles();
        long jumps = iteration.jumps();
        return Stream.of(
                        new Limit(
                                jumps * (target.delaySlots() + 1.0),
                                jumps == 1 ? "the jump and its delay slots" : jumps + " jumps and their delay slots"),
                        new Limit(chain, "a chain of dependent operations that is not pipelined"),
                        new Limit(
                                (double) likeliest.moves() / buses,
                                likeliest.moves() + " moves on " + count(buses, "bus", "buses")))
                .max(Comparator.comparingDouble(Limit::cycles))
                .orElseThrow();
    }

    private static String access(MachineInstr instr) {
        return (instr.line == null ? "a " : "the ")
                + (instr.outputs.length > 0 ? "load" : "store")
                + (instr.line == null ? "" : " at " + place(instr.line));
    }
}
