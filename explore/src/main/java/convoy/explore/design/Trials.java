package convoy.explore.design;

import convoy.common.machine.Machine;
import convoy.explore.measure.Subject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The machines under way and those that were measured.
 *
 * <p>A fixed number are under way, and their results are taken in the order in which they were started. What the search
 * knows when it makes a machine therefore does not depend on threads, workers or timing, and none of them waits for the
 * slowest of a batch.
 */
final class Trials {
    private record Started(String description, Evaluator.Pending pending, Consumer<Optional<DesignPoint>> ended) {}

    private final Evaluator evaluator;
    private final int budget;
    private final int atOnce;
    private final Consumer<Designer.Trial> listener;
    private final Deque<Started> underWay = new ArrayDeque<>();
    private final Set<Machine> seen = new HashSet<>();
    private final List<DesignPoint> points = new ArrayList<>();
    private int started;

    Trials(Evaluator evaluator, int budget, int atOnce, Consumer<Designer.Trial> listener) {
        this.evaluator = evaluator;
        this.budget = budget;
        this.atOnce = atOnce;
        this.listener = listener;
    }

    int started() {
        return started;
    }

    boolean areSpent() {
        return started >= budget;
    }

    DesignPoint best(Goal goal) {
        return Collections.min(points, Comparator.comparingDouble(goal::loss));
    }

    int finished() {
        return started - underWay.size();
    }

    /** In the order of their trials. */
    List<DesignPoint> points() {
        return points;
    }

    boolean isNew(Sketch sketch) {
        return !seen.contains(sketch.machine());
    }

    /** Measures a machine that the search cannot do without. Nothing else may be under way. */
    DesignPoint measure(Sketch sketch, String name, String description) throws InterruptedException, Evaluator.Refused {
        DesignPoint point =
                evaluator.start(sketch, evaluator.subject(sketch, name)).await();
        seen.add(sketch.machine());
        started++;
        keep(point);
        listener.accept(new Designer.Trial(started, description, point, null));
        return point;
    }

    /** Waits until another machine may be started. */
    void awaitRoom() throws InterruptedException {
        while (underWay.size() >= atOnce) {
            takeOldest();
        }
    }

    /**
     * False if the trials are spent, or if the machine has been tried or fails {@code machine check}, which costs no trial.
     *
     * @param ended is told the result before it joins the {@link #points}
     */
    boolean start(Sketch sketch, String description, Consumer<Optional<DesignPoint>> ended) {
        if (areSpent() || !seen.add(sketch.machine())) {
            return false;
        }
        Subject subject = evaluator.subject(sketch, "candidate.adf");
        if (!subject.problems().isEmpty()) {
            return false;
        }
        started++;
        underWay.add(new Started(description, evaluator.start(sketch, subject), ended));
        return true;
    }

    void awaitAll() throws InterruptedException {
        while (!underWay.isEmpty()) {
            takeOldest();
        }
    }

    private void takeOldest() throws InterruptedException {
        Started oldest = underWay.element();
        DesignPoint point = null;
        Evaluator.Refused refusal = null;
        try {
            point = oldest.pending.await();
        } catch (Evaluator.Refused refused) {
            refusal = refused;
        }
        underWay.remove();
        oldest.ended.accept(Optional.ofNullable(point));
        Optional.ofNullable(point).ifPresent(this::keep);
        listener.accept(new Designer.Trial(finished(), oldest.description, point, refusal));
    }

    /** An operation without logic counts as free, so the figures of a machine that has one mean nothing. */
    private void keep(DesignPoint point) {
        if (point.cost().omitted().isEmpty()) {
            points.add(point);
        }
    }
}
