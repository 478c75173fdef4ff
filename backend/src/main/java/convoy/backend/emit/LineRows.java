package convoy.backend.emit;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.analysis.Dominators;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.SourceOrder;
import convoy.backend.mir.Block;
import convoy.common.debug.DebugProcedure.Row;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds where a debugger stops for each line of a function whose effects are in {@link SourceOrder}. */
final class LineRows {
    /** A line, whichever of its scopes. */
    private record Line(String file, int number, Move.@Nullable SourceLine inlinedAt) {
        Line(Move.SourceLine line) {
            this(line.file(), line.line(), line.inlinedAt());
        }
    }

    /** {@code order} is the position among the function's marks, which within a block is the source's order. */
    private record Start(int order, int offset, SourceOrder.Mark mark) {}

    private final List<Start> starts = new ArrayList<>();
    private final Map<Line, List<Start>> byLine = new HashMap<>();
    private final Dominators dominators;

    private LineRows(FunctionPlan plan) {
        dominators = new Dominators(plan.function());
    }

    static List<Row> of(FunctionPlan plan, FunctionCode code) {
        LineRows rows = new LineRows(plan);
        for (DependenceGraph graph : plan.dependenceGraphs()) {
            Superblock superblock = graph.superblock;
            rows.add(
                    graph,
                    requireNonNull(code.starts().get(superblock)),
                    requireNonNull(code.settled().get(superblock)));
        }
        return rows.starts.stream()
                .map(start -> new Row(start.offset, start.mark.line(), rows.kind(start)))
                .toList();
    }

    private void add(DependenceGraph graph, int offset, int[] settled) {
        // What precedes the first line must not be taken for the end of the superblock before.
        SourceOrder.Mark last = new SourceOrder.Mark(0, null, graph.superblock.head(), false);
        starts.add(new Start(starts.size(), offset, last));
        for (SourceOrder.Mark mark : graph.marks) {
            Move.SourceLine line = mark.line();
            boolean same = Objects.equals(line, last.line()) && mark.block() == last.block() && !last.jump();
            if (line != null && !same) {
                Start start = new Start(starts.size(), offset + settled[mark.instr()], mark);
                starts.add(start);
                byLine.computeIfAbsent(new Line(line), unused -> new ArrayList<>())
                        .add(start);
                last = mark;
            }
        }
    }

    private Row.Kind kind(Start start) {
        Move.SourceLine line = start.mark.line();
        if (line == null) {
            return Row.Kind.PASSAGE;
        }
        // The jumps into and around a loop have the line of its condition. A break has a line to itself.
        List<Start> all = requireNonNull(byLine.get(new Line(line)));
        boolean onlyJumps = all.stream().allMatch(other -> other.mark.jump());
        if (start.mark.jump() && !onlyJumps) {
            return Row.Kind.PASSAGE;
        }
        return all.stream().anyMatch(other -> (onlyJumps || !other.mark.jump()) && precedes(other, start))
                ? Row.Kind.RETURN
                : Row.Kind.ENTRY;
    }

    private boolean precedes(Start first, Start second) {
        Block block = first.mark.block();
        return block == second.mark.block()
                ? first.order < second.order
                : dominators.dominates(block, second.mark.block());
    }
}
