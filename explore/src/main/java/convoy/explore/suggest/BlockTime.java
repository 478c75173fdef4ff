package convoy.explore.suggest;

import static java.util.Objects.requireNonNull;

import convoy.common.measure.DataFlow;
import convoy.common.measure.DataFlow.Kind;
import convoy.common.measure.DataFlow.Node;
import convoy.explore.suggest.Cuts.Occurrence;
import convoy.explore.suggest.Resources.Timing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a block's cycles without scheduling it, from three bounds: its moves, its busiest units, and its critical path
 * or recurrence. It need only be good enough to choose what is measured.
 */
final class BlockTime {
    /** A schedule is longer than its largest bound if another is near. The lower this norm, the more so. */
    private static final double NORM = 3;

    /** The share of results with a single use that cannot be bypassed, and so take a move to a register. */
    private static final double UNBYPASSED = 0.3;

    /** The part of a block's critical path that the blocks after it do not hide. */
    private static final double EXPOSED = 0.7;

    /** The same for the next iterations of a loop. */
    private static final double EXPOSED_IN_LOOP = 0.15;

    private static final int ITERATIONS = 4;
    private static final Timing CALL = new Timing(8, 0);
    private static final Timing UNKNOWN = new Timing(1, 0);

    /** A guard, and then a guarded move. */
    private static final Timing GUARDED_SELECT = new Timing(2, 0);

    private final DataFlow.Block block;
    private final List<Node> nodes;
    private final Resources machine;

    /** By node, what it reads once graphs are fused. Null if nothing computes it then. */
    private final int[] @Nullable [] inputs;

    private final Timing[] timings;
    private final int[] needs;

    /** What the branch reads. */
    private int[] tested = {};

    private double moves;

    private BlockTime(DataFlow.Block block, Resources machine) {
        this.block = block;
        this.machine = machine;
        nodes = block.nodes();
        inputs = new int[nodes.size()][];
        timings = new Timing[nodes.size()];
        needs = new int[nodes.size()];
    }

    /** {@code chosen} gives by node the graph that is to replace it, if any. */
    static double estimate(DataFlow.Block block, @Nullable Occurrence[] chosen, Resources machine) {
        BlockTime time = new BlockTime(block, machine);
        boolean searches = time.testsLoadedValue();
        time.cover(chosen, searches);
        double bounds = StrictMath.pow(time.moves / machine.buses(), NORM)
                + StrictMath.pow(time.busiestUnits(), NORM)
                + StrictMath.pow(time.waiting(searches), NORM);
        return StrictMath.pow(bounds, 1 / NORM);
    }

    private boolean testsLoadedValue() {
        boolean[] loaded = new boolean[nodes.size()];
        for (int i = 0; i < loaded.length; i++) {
            loaded[i] = nodes.get(i).kind().loads();
            for (int input : nodes.get(i).inputs()) {
                loaded[i] |= loaded[input];
            }
        }
        return block.condition() != DataFlow.NONE && loaded[block.condition()];
    }

    private void cover(@Nullable Occurrence[] chosen, boolean searches) {
        // What is left are the uses by other blocks, by guards and by the branch.
        for (int i = 0; i < needs.length; i++) {
            needs[i] += nodes.get(i).uses();
            nodes.get(i).inputs().forEach(input -> needs[input]--);
        }
        if (block.condition() != DataFlow.NONE) {
            branch(searches);
        }
        for (int i = needs.length - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            boolean acts = node.kind() == Kind.STORE || node.kind() == Kind.BARRIER;
            if (node.kind() == Kind.NUMBER || node.kind() == Kind.OUTSIDE || (needs[i] == 0 && !acts)) {
                continue;
            }
            Occurrence fused = chosen[i];
            int[] read = fused == null ? inputsOf(node) : fused.inputs();
            inputs[i] = read;
            timings[i] = fused == null
                    ? timing(node)
                    : requireNonNull(machine.operations().get(machine.graphs().get(fused.graph())));
            moves += read.length + (acts ? 0 : needs[i] > 1 ? 1 : UNBYPASSED);
            for (int input : read) {
                needs[input]++;
            }
        }
    }

    private static int[] inputsOf(Node node) {
        return node.inputs().stream().mapToInt(Integer::intValue).toArray();
    }

    private void branch(boolean searches) {
        Node condition = nodes.get(block.condition());
        needs[block.condition()]--;
        if (block.repeats() && !searches && machine.has("hwloop")) {
            return;
        }
        tested = machine.has("b" + condition.operation()) ? inputsOf(condition) : new int[] {block.condition()};
        moves += tested.length + 1;
        for (int input : tested) {
            needs[input]++;
        }
    }

    private Timing timing(Node node) {
        Timing lacking = node.operation().equals(machine.select())
                ? GUARDED_SELECT
                : node.kind() == Kind.BARRIER && !node.inputs().isEmpty() ? CALL : UNKNOWN;
        return machine.operations().getOrDefault(node.operation(), lacking);
    }

    /** The most operations for each unit, among the sets of units to which some operations are confined. */
    private double busiestUnits() {
        Map<Long, Integer> counts = new HashMap<>();
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i] != null && timings[i].units() != 0) {
                counts.merge(timings[i].units(), 1, Integer::sum);
            }
        }
        double most = 0;
        for (long units : counts.keySet()) {
            int confined = 0;
            for (Map.Entry<Long, Integer> other : counts.entrySet()) {
                confined += (other.getKey() & ~units) == 0 ? other.getValue() : 0;
            }
            most = Math.max(most, (double) confined / Long.bitCount(units));
        }
        return most;
    }

    private double waiting(boolean searches) {
        int[] ready = new int[nodes.size()];
        int path = run(ready, 0);
        int jump = tested.length == 0 ? 0 : machine.delaySlots() + 1;
        if (!block.repeats()) {
            return Math.max(EXPOSED * path, decided(ready) + jump);
        }
        int[] halfway = ready;
        for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
            int[] before = ready;
            ready = new int[nodes.size()];
            for (int i = 0; i < ready.length; i++) {
                ready[i] = nodes.get(i).carried() == DataFlow.NONE
                        ? 0
                        : before[nodes.get(i).carried()];
            }
            // An access waits until its iteration is known to be wanted.
            run(ready, searches ? decided(before) : 0);
            halfway = iteration == ITERATIONS / 2 ? ready : halfway;
        }
        double recurrence = jump;
        for (int i = 0; i < ready.length; i++) {
            recurrence = Math.max(recurrence, (ready[i] - halfway[i]) / (ITERATIONS / 2.0));
        }
        return recurrence + EXPOSED_IN_LOOP * path;
    }

    /** Fills in when each result is ready, and returns the latest. */
    private int run(int[] ready, int firstAccess) {
        int latest = 0;
        for (int i = 0; i < ready.length; i++) {
            int[] read = inputs[i];
            if (read != null) {
                Node node = nodes.get(i);
                int start = node.guard() == DataFlow.NONE ? 0 : ready[node.guard()] + 1;
                start = Math.max(start, firstAccess);
                for (int input : read) {
                    start = Math.max(start, ready[input]);
                }
                ready[i] = start + timings[i].latency();
                latest = Math.max(latest, ready[i]);
            }
        }
        return latest;
    }

    /** When the jump can start. A single condition takes a cycle to reach its guard. */
    private int decided(int[] ready) {
        int latest = 0;
        for (int input : tested) {
            latest = Math.max(latest, ready[input] + (tested.length == 1 ? 1 : 0));
        }
        return latest;
    }
}
