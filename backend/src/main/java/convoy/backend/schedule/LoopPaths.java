package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.allocate.Superblocks;
import convoy.backend.analysis.Loop;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.Sequence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ways round the loops of a function's finished code, with the cycles that each takes when it runs. */
public final class LoopPaths {
    /**
     * A way to the loop's start.
     *
     * @param cycles without those of the functions that it calls
     */
    public record Path(List<Iteration.Leg> legs, int cycles, int moves, double chance) {}

    private final FunctionPlan plan;
    private final Superblocks superblocks;
    private final Map<Superblock, Schedule> plain;
    private final Map<Superblock, PipelinedLoop> pipelined;

    /** Requires that delay slots have been filled. */
    public LoopPaths(FunctionPlan plan, Map<Superblock, Schedule> plain, Map<Superblock, PipelinedLoop> pipelined) {
        this.plan = plan;
        this.superblocks = plan.allocation.superblocks();
        this.plain = plain;
        this.pipelined = pipelined;
    }

    /** The stages of a pipelined loop, or 0. */
    public int stages(Loop loop) {
        PipelinedLoop kernel = pipelined.get(superblocks.of(loop.header));
        return kernel == null ? 0 : kernel.stages();
    }

    /** The greatest way round by an order that adding the same legs to two paths does not change. */
    public Optional<Path> greatest(Loop loop, Comparator<Path> order) {
        return from(superblocks.of(loop.header), loop, order, new HashMap<>());
    }

    private Optional<Path> from(
            Superblock superblock, Loop loop, Comparator<Path> order, Map<Superblock, Optional<Path>> known) {
        // A superblock that is still open is reached again only through an irreducible cycle.
        Optional<Path> earlier = known.putIfAbsent(superblock, Optional.empty());
        if (earlier != null) {
            return earlier;
        }
        PipelinedLoop kernel = pipelined.get(superblock);
        List<Path> paths = new ArrayList<>();
        for (Schedule.Leave leave : kernel != null
                ? kernel.leaves()
                : requireNonNull(plain.get(superblock)).leaves()) {
            CodeAddresses.Place landing = landing(superblock, leave.instr().exit());
            if (landing != null && loop.contains(landing.superblock().head())) {
                Optional<Path> rest = landing.superblock().head() == loop.header
                        ? Optional.of(new Path(List.of(), 0, 0, 1))
                        : from(landing.superblock(), loop, order, known);
                rest.ifPresent(path -> paths.add(prepend(superblock, leave, landing, path)));
            }
        }
        Optional<Path> best = paths.stream().max(order);
        known.put(superblock, best);
        return best;
    }

    private CodeAddresses.@Nullable Place landing(Superblock from, Exit exit) {
        if (exit.target() != null) {
            return exit.address() < 0 ? new CodeAddresses.Place(exit.target(), 0) : plan.addresses.get(exit.address());
        }
        return Superblock.callEnding(from.tail()) == null
                ? null
                : new CodeAddresses.Place(superblocks.of(from.tail().successors.get(0)), 0);
    }

    /** What a jump skips of its target has run in its delay slots, and so is taken off. */
    private Path prepend(Superblock superblock, Schedule.Leave leave, CodeAddresses.Place landing, Path rest) {
        PipelinedLoop kernel = pipelined.get(superblock);
        Sequence sequence = kernel != null
                ? kernel.sequence()
                : requireNonNull(plain.get(superblock)).sequence();
        List<Iteration.Leg> legs = new ArrayList<>(List.of(new Iteration.Leg(sequence, leave.instr())));
        legs.addAll(rest.legs);
        int moves = kernel != null
                ? kernel.moves()
                : moves(superblock, leave.time()) - moves(landing.superblock(), landing.offset());
        return new Path(
                legs,
                leave.time() - landing.offset() + rest.cycles,
                moves + rest.moves,
                leave.instr().exit().share() * rest.chance);
    }

    private int moves(Superblock superblock, int instructions) {
        Schedule schedule = plain.get(superblock);
        return schedule == null
                ? 0
                : schedule.instructions().stream()
                        .limit(instructions)
                        .mapToInt(instruction -> instruction.moves().size())
                        .sum();
    }
}
