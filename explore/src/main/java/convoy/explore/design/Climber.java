package convoy.explore.design;

import convoy.explore.design.Neighbourhood.Neighbour;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Hill climbing: tries neighbours of the best machine so far, and joins the changes that helped side by side. */
final class Climber {
    /** A loss that is less by this much is a gain that is worth passing on to other machines. */
    private static final double GAIN = 0.004;

    /** So many of the best machines take turns as the parent when the very best has no neighbours left. */
    private static final int PARENTS = 6;

    /** So many times the cycles are more than a mutation alone would explain. */
    private static final double SETBACK = 1.3;

    private static final int MAX_REFUSALS = 30;

    /** Mutations that helped, and the machine that they made. */
    private record Success(List<Mutation> mutations, DesignPoint result) {}

    private final Trials trials;
    private final DesignPoint survey;
    private final Random random;
    private final Neighbourhood neighbourhood;
    private final Map<DesignPoint, DesignPoint> parents = new HashMap<>();
    private final Map<DesignPoint, List<Mutation>> mutations = new HashMap<>();
    private final List<Success> successes = new ArrayList<>();
    private List<Mutation> proposed = List.of();

    Climber(Trials trials, DesignPoint survey, Random random) {
        this.trials = trials;
        this.survey = survey;
        this.random = random;
        neighbourhood = new Neighbourhood(random);
    }

    /** Replaces the new operations to try. */
    void propose(List<Mutation> operations) {
        proposed = operations;
    }

    /** A machine with these changes, whatever its size. */
    Optional<Sketch> changed(DesignPoint parent, List<Mutation> changes) {
        return neighbourhood.make(parent, changes, new Goal(null, null)).map(Neighbour::sketch);
    }

    /** Goes on until so many trials have been started in all, or nothing is left to try. */
    void climb(Goal goal, Set<Mutation.Kind> kinds, int until) throws InterruptedException {
        for (int refusals = 0; trials.started() < until && refusals < MAX_REFUSALS; ) {
            trials.awaitRoom();
            List<DesignPoint> ranked = trials.points().stream()
                    .sorted(Comparator.comparingDouble(goal::loss))
                    .limit(PARENTS)
                    .toList();
            DesignPoint parent = ranked.get(refusals / 2 % ranked.size());
            if (joinSuccesses(parent, goal) || tryNeighbour(parent, goal, kinds)) {
                refusals = 0;
            } else {
                refusals++;
            }
        }
    }

    /** Starts a trial of these changes to a machine, if the goal allows it. */
    boolean tryChanges(DesignPoint parent, List<Mutation> changes, Goal goal) {
        return neighbourhood
                .make(parent, changes, goal)
                .filter(neighbour -> start(parent, neighbour, goal))
                .isPresent();
    }

    /** Trials that ran side by side had one parent, so the best of them lacks what the others gained. */
    private boolean joinSuccesses(DesignPoint parent, Goal goal) {
        successes.removeIf(success ->
                Stream.iterate(parent, each -> each != null, parents::get).anyMatch(success.result::equals));
        while (!successes.isEmpty()) {
            if (tryChanges(parent, successes.remove(0).mutations, goal)) {
                return true;
            }
        }
        return false;
    }

    private boolean tryNeighbour(DesignPoint parent, Goal goal, Set<Mutation.Kind> kinds) {
        List<Mutation> own = mutations.computeIfAbsent(
                parent,
                point -> Stream.of(UnitMutations.of(point, survey), TimingMutations.of(point))
                        .flatMap(List::stream)
                        .toList());
        List<Mutation> all = Stream.of(own, TransportMutations.of(parent, random), proposed)
                .flatMap(List::stream)
                .filter(mutation -> kinds.contains(mutation.kind()))
                .toList();
        return neighbourhood
                .draw(parent, all, goal, trials::isNew)
                .filter(neighbour -> start(parent, neighbour, goal))
                .isPresent();
    }

    private boolean start(DesignPoint parent, Neighbour neighbour, Goal goal) {
        // Doubted from now on, or the trials that start meanwhile would all make the same change.
        neighbourhood.doubt(neighbour.mutations());
        return trials.start(
                neighbour.sketch(), neighbour.description(), result -> learn(parent, neighbour, result, goal));
    }

    private void learn(DesignPoint parent, Neighbour neighbour, Optional<DesignPoint> result, Goal goal) {
        DesignPoint point = result.orElse(null);
        if (point == null) {
            return;
        }
        parents.put(point, parent);
        if (point.cycles() == parent.cycles()) {
            neighbourhood.dismiss(neighbour.mutations());
        }
        if (point.cycles() > SETBACK * parent.cycles()) {
            neighbourhood.keepUnusedOperations(parent);
        }
        if (goal.loss(point) < goal.loss(parent) - GAIN) {
            successes.add(new Success(neighbour.mutations(), point));
            neighbourhood.trustAgain(neighbour.mutations());
        } else {
            neighbourhood.doubtKinds(neighbour.mutations());
        }
    }
}
