package convoy.hardware.gates;

import convoy.hardware.gates.GateGraph.Gate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses for each gate the inputs of the LUT that would compute it, by priority cuts: a gate keeps only its few best
 * cuts, and those of later gates are made from them.
 */
final class Cover {
    private static final int LUT_INPUTS = 6;
    private static final int CUTS_KEPT = 4;

    /**
     * A set of gates from which another can be computed.
     *
     * @param flow the LUTs that it takes, each shared evenly among its readers
     */
    private record Cut(int[] leaves, int depth, double flow) {}

    private static final Comparator<Cut> SMALLEST = (a, b) ->
            Math.abs(a.flow - b.flow) > 1e-6 ? Double.compare(a.flow, b.flow) : a.leaves.length - b.leaves.length;
    private static final Comparator<Cut> SHALLOWEST = (a, b) -> a.depth != b.depth
            ? a.depth - b.depth
            : a.leaves.length != b.leaves.length ? a.leaves.length - b.leaves.length : SMALLEST.compare(a, b);

    /** For each gate, itself as a leaf, and then its best cuts if it is logic. */
    private final Cut[][] cuts;

    private final Comparator<Cut> order;
    private final int[] merged = new int[LUT_INPUTS];

    /** Gates without readers are left out. */
    Cover(List<Gate> gates, int[] readers, boolean forDepth) {
        cuts = new Cut[gates.size()][];
        order = forDepth ? SHALLOWEST : SMALLEST;
        cuts[0] = new Cut[] {new Cut(new int[0], 0, 0)};
        for (int gate = 1; gate < gates.size(); gate++) {
            List<Cut> best = new ArrayList<>();
            if (readers[gate] > 0 && gates.get(gate).kind().isLogic()) {
                combine(gates.get(gate).inputs(), 0, new int[0], best);
            }
            Cut first = best.isEmpty() ? cuts[0][0] : best.get(0);
            best.add(0, new Cut(new int[] {gate}, first.depth, first.flow / Math.max(1, readers[gate])));
            cuts[gate] = best.toArray(new Cut[0]);
        }
    }

    int[] leaves(int gate) {
        return cuts[gate][1].leaves;
    }

    private void combine(int[] inputs, int done, int[] leaves, List<Cut> best) {
        if (done == inputs.length) {
            offer(leaves, best);
            return;
        }
        for (Cut cut : cuts[inputs[done] / 2]) {
            int[] union = union(leaves, cut.leaves);
            if (union != null) {
                combine(inputs, done + 1, union, best);
            }
        }
    }

    private void offer(int[] leaves, List<Cut> best) {
        int depth = 0;
        double flow = 1;
        for (int leaf : leaves) {
            depth = Math.max(depth, cuts[leaf][0].depth);
            flow += cuts[leaf][0].flow;
        }
        Cut cut = new Cut(leaves, depth + 1, flow);
        int place = 0;
        for (; place < best.size() && order.compare(best.get(place), cut) <= 0; place++) {
            if (Arrays.equals(best.get(place).leaves, leaves)) {
                return;
            }
        }
        best.add(place, cut);
        if (best.size() > CUTS_KEPT) {
            best.remove(CUTS_KEPT);
        }
    }

    /** Both are sorted, and so is the result. Null if a LUT has too few inputs for it. */
    private int @Nullable [] union(int[] a, int[] b) {
        if (a.length == 0 || b.length == 0) {
            return a.length == 0 ? b : a;
        }
        int count = 0;
        for (int i = 0, j = 0; i < a.length || j < b.length; count++) {
            if (count == LUT_INPUTS) {
                return null;
            }
            int least = Math.min(i < a.length ? a[i] : Integer.MAX_VALUE, j < b.length ? b[j] : Integer.MAX_VALUE);
            merged[count] = least;
            i += i < a.length && a[i] == least ? 1 : 0;
            j += j < b.length && b[j] == least ? 1 : 0;
        }
        return Arrays.copyOf(merged, count);
    }
}
