package convoy.explore.prune;

import convoy.common.ContentKey;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Toolchain;
import convoy.explore.measure.Workload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes parts from a machine, the least used first, for as long as every program stays within an allowed slowdown.
 *
 * <p>The first trial is without all that was never used. A trial costs a compile and a run of each program, so parts go in batches. A batch that passes is gone, and the
 * new profiles order the rest. When batches keep failing, they are halved.
 */
public final class Pruner {
    /**
     * How far to go.
     *
     * @param slowdown the share by which each program's cycles may grow
     * @param parallel how many programs to measure at once, which does not change the result
     */
    public record Limits(double slowdown, int trials, int parallel) {}

    public record Result(Design original, Design pruned, int trials) {}

    /** Hears of each trial, with the best design so far. */
    @FunctionalInterface
    public interface Listener {
        void tried(int trials, Design best);
    }

    /** Slowdown and trials are released in steps, so that a costly gain does not shut out cheap ones that come later. */
    private static final double[] STEPS = {0.5, 1};

    private final Toolchain toolchain;
    private final Trials trials;
    private final Limits limits;
    private final Listener listener;
    private final Design original;

    /** Batches that are larger than what can go at all give the same machine again. */
    private final Set<ContentKey> refusedMachines = new HashSet<>();

    private Design best;
    private int tried;

    /** The current one of the steps. */
    private double released;

    private Pruner(Toolchain toolchain, Trials trials, Limits limits, Listener listener, Design original) {
        this.toolchain = toolchain;
        this.trials = trials;
        this.limits = limits;
        this.listener = listener;
        this.original = original;
        this.best = original;
    }

    /** Throws if a program does not run on the machine as it is. */
    public static Result prune(Bench bench, Subject machine, List<Workload> programs, Limits limits, Listener listener)
            throws InterruptedException {
        try (Trials trials = new Trials(bench, programs, limits.parallel())) {
            return new Pruner(bench.toolchain(), trials, limits, listener, trials.measure(machine)).search();
        }
    }

    private Result search() throws InterruptedException {
        listener.tried(0, best);
        removeUnused();
        for (double step : STEPS) {
            released = step;
            refusedMachines.clear();
            for (Inventory.Kind kind : Inventory.Kind.values()) {
                remove(kind);
            }
        }
        return new Result(original, best, tried);
    }

    /** This is a trial too, since the programs are compiled anew and may come out slower. */
    private void removeUnused() throws InterruptedException {
        released = 1;
        Inventory inventory = new Inventory(original.machine(), best);
        List<Part> unused = inventory.unused();
        Cutter cutter = new Cutter(toolchain, original.subject(), best, inventory, unused, unused.size());
        trials.firstGood(cutter.next().stream().iterator(), this::isGoodEnough, cut -> listener.tried(++tried, best))
                .ifPresent(success -> {
                    best = success.design();
                    listener.tried(++tried, best);
                });
    }

    private void remove(Inventory.Kind kind) throws InterruptedException {
        // For each part that was in a refused batch, the size of that batch. It is tried again only in smaller ones.
        Map<Part, Integer> refusedIn = new HashMap<>();
        int batch =
                Math.max(1, new Inventory(original.machine(), best).parts(kind).size() / 2);
        while (true) {
            Iterator<Cutter.Cut> candidates =
                    candidates(kind, batch, Map.copyOf(refusedIn)).iterator();
            Optional<Trials.Success> success = trials.firstGood(candidates, this::isGoodEnough, cut -> {
                cut.parts().forEach(part -> refusedIn.put(part, cut.batch()));
                refusedMachines.add(cut.identity());
                listener.tried(++tried, best);
            });
            if (success.isEmpty()) {
                return;
            }
            batch = success.get().cut().batch();
            best = success.get().design();
            listener.tried(++tried, best);
        }
    }

    /** What to try for as long as each is refused: ever smaller batches, and ever more of them. Made on demand. */
    private Stream<Cutter.Cut> candidates(Inventory.Kind kind, int largest, Map<Part, Integer> refusedIn) {
        Inventory inventory = new Inventory(original.machine(), best);
        List<Part> parts = inventory.parts(kind);
        Set<ContentKey> seen = new HashSet<>(refusedMachines);
        return Stream.iterate(largest, batch -> batch > 0, batch -> batch / 2)
                .flatMap(batch -> {
                    List<Part> untried = parts.stream()
                            .filter(part -> refusedIn.getOrDefault(part, Integer.MAX_VALUE) > batch)
                            .toList();
                    Cutter cutter = new Cutter(toolchain, original.subject(), best, inventory, untried, batch);
                    return Stream.generate(cutter::next)
                            .limit(Math.max(1, kind.patience / batch))
                            .flatMap(Optional::stream);
                })
                .filter(cut -> seen.add(cut.identity()))
                .limit(Math.max(0, (int) Math.ceil(released * limits.trials()) - tried));
    }

    private boolean isGoodEnough(int program, Outcome.Run run) {
        Outcome.Run before = original.runs().get(program);
        return run.cycles() <= before.cycles() * (1 + released * limits.slowdown())
                && (before.timed() || run.output().equals(before.output()));
    }
}
