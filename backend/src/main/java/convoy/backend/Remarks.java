package convoy.backend;

import convoy.backend.analysis.Loop;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.mir.Block;
import convoy.backend.mir.Op;
import convoy.backend.schedule.LoopBound;
import convoy.backend.schedule.PipelinedLoop;
import convoy.backend.schedule.Schedule;
import convoy.common.job.Diagnostic;
import convoy.common.program.Move;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Explains how well an inner loop was scheduled. */
final class Remarks {
    private Remarks() {}

    /** A remark for the superblock that an inner loop starts with. */
    static Optional<Diagnostic> about(Schedule schedule, @Nullable PipelinedLoop pipelined) {
        DependenceGraph dependences = schedule.sequence().dependences();
        Block header = dependences.superblock.head();
        Loop loop = dependences.plan.allocation.superblocks().loops.of(header);
        if (loop.header != header
                || loop.parent == null
                || !loop.children.isEmpty()
                || loop.blocks.stream().allMatch(block -> block.end.op == Op.JUMP)) {
            return Optional.empty();
        }
        Move.SourceLine line = dependences.instrs.stream()
                .map(instr -> instr.line)
                .filter(Objects::nonNull)
                .min(Comparator.comparingInt(Move.SourceLine::line))
                .orElse(null);
        Optional<Schedule.Leave> back = schedule.leaves().stream()
                .filter(leave -> leave.instr().exit().target() == dependences.superblock)
                .reduce((first, second) -> second);
        LoopBound bound = LoopBound.of(schedule.sequence());
        int cycles = pipelined != null
                ? pipelined.initiationInterval()
                : back.map(Schedule.Leave::time).orElse(schedule.length());
        String how = (header.unrolled > 1 ? ", unrolled " + header.unrolled + " times" : "")
                + (pipelined != null ? ", pipelined in " + pipelined.stages() + " stages" : "")
                + (header.counted ? ", as a hardware loop" : "")
                + (back.isEmpty() ? ", as far as its first call or join" : "");
        String text = String.format(
                Locale.ROOT,
                "%sin function %s: an inner loop takes %.2f cycles per iteration%s; its lower bound is %.2f, set by %s",
                line == null ? "" : line.file() + ":" + line.line() + ": ",
                dependences.plan.name(),
                (double) cycles / header.unrolled,
                how,
                (double) bound.cycles() / header.unrolled,
                bound.cause());
        return Optional.of(new Diagnostic(Diagnostic.Severity.REMARK, text));
    }
}
