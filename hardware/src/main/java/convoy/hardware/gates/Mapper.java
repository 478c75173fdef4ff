package convoy.hardware.gates;

import convoy.hardware.gates.GateGraph.Gate;
import convoy.hardware.gates.GateGraph.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the cells of all that a graph's outputs depend on, and finds its longest paths. */
final class Mapper {
    private static final int SHORTEST_SHIFT_REGISTER = 3;
    private static final int LONGEST_SHIFT_REGISTER = 32;

    private final GateGraph graph;
    private final List<Gate> gates;
    private final int[] readers;
    private final BitSet readOutsideDsps = new BitSet();
    /** The bits that something other than a LUT reads, and those of them at which a path ends. */
    private final List<Integer> roots = new ArrayList<>();

    private final List<Integer> ends = new ArrayList<>();
    private int flipFlops;
    private int shiftRegisters;

    Mapper(GateGraph graph) {
        this.graph = graph;
        gates = graph.gates;
        readers = new int[gates.size()];
        ends.addAll(graph.outputs);
        ends.addAll(graph.results);
        roots.addAll(ends);
        ends.forEach(bit -> readOutsideDsps.set(bit / 2));
        Deque<Integer> pending = new ArrayDeque<>(ends);
        while (!pending.isEmpty()) {
            int number = pending.pop() / 2;
            Gate gate = gates.get(number);
            if (readers[number]++ == 0) {
                for (int input : gate.inputs()) {
                    pending.push(input);
                    if (gate.kind() != Kind.DSP) {
                        readOutsideDsps.set(input / 2);
                    }
                    if (!gate.kind().isLogic()) {
                        roots.add(input);
                    }
                    if (gate.kind().isClocked()) {
                        ends.add(input);
                    }
                }
            }
        }
    }

    Mapping mapping() {
        countRegisters();
        Cover shallow = new Cover(gates, readers, true);
        @Nullable Path[] fromBuses = paths(shallow, true);
        @Nullable Path[] fromRegisters = paths(shallow, false);
        return new Mapping(
                luts(new Cover(gates, readers, false)),
                luts(shallow),
                shiftRegisters,
                carryOperands(),
                flipFlops,
                count(Kind.DSP),
                longest(fromBuses, ends),
                longest(fromRegisters, ends),
                longest(fromRegisters, graph.results));
    }

    private int count(Kind kind) {
        int count = 0;
        for (int gate = 0; gate < gates.size(); gate++) {
            count += readers[gate] > 0 && gates.get(gate).kind() == kind ? 1 : 0;
        }
        return count;
    }

    private int carryOperands() {
        int count = 0;
        for (int number = 0; number < gates.size(); number++) {
            Gate stage = gates.get(number);
            if (readers[number] > 0 && stage.kind() == Kind.CARRY) {
                Gate sum = gates.get(stage.inputs()[0] / 2);
                count += sum.kind() == Kind.XOR && !isLogic(stage.inputs()[1]) && isLogic(sum.inputs()[1]) ? 1 : 0;
            }
        }
        return count;
    }

    private boolean isLogic(int bit) {
        return gates.get(bit / 2).kind().isLogic();
    }

    private int luts(Cover cover) {
        BitSet needed = new BitSet();
        BitSet inverters = new BitSet();
        for (int bit : roots) {
            needed.set(bit / 2);
            if (bit > GateGraph.HIGH && bit % 2 == 1 && !isLogic(bit)) {
                inverters.set(bit / 2);
            }
        }
        int luts = inverters.cardinality();
        for (int gate = needed.length() - 1; gate > 0; gate = needed.previousSetBit(gate - 1)) {
            if (gates.get(gate).kind().isLogic()) {
                luts++;
                for (int leaf : cover.leaves(gate)) {
                    needed.set(leaf);
                }
            }
        }
        return luts;
    }

    /** A run of delays that nothing else reads becomes a shift register, and a DSP block has two on either side. */
    private void countRegisters() {
        flipFlops = count(Kind.REGISTER);
        BitSet counted = new BitSet();
        for (int last = gates.size() - 1; last > 0; last--) {
            if (readers[last] == 0 || gates.get(last).kind() != Kind.DELAY || counted.get(last)) {
                continue;
            }
            int length = 1;
            int before = gates.get(last).inputs()[0] / 2;
            for (; gates.get(before).kind() == Kind.DELAY && readers[before] == 1; length++) {
                counted.set(before);
                before = gates.get(before).inputs()[0] / 2;
            }
            boolean atDsp = gates.get(before).kind() == Kind.PRODUCT || !readOutsideDsps.get(last);
            length = Math.max(0, length - (atDsp ? 2 : 0));
            if (length < SHORTEST_SHIFT_REGISTER) {
                flipFlops += length;
            } else {
                shiftRegisters += (length + LONGEST_SHIFT_REGISTER - 1) / LONGEST_SHIFT_REGISTER;
            }
        }
    }

    /** For each gate, the longest path to it from a bus or else from a register; null if there is none. */
    private @Nullable Path[] paths(Cover cover, boolean fromBus) {
        @Nullable Path[] paths = new Path[gates.size()];
        for (int number = 1; number < gates.size(); number++) {
            if (readers[number] == 0) {
                continue;
            }
            Gate gate = gates.get(number);
            int[] in = gate.inputs();
            Path path = null;
            switch (gate.kind()) {
                case LATE_INPUT -> path = fromBus ? Path.NONE : null;
                case EARLY_INPUT, REGISTER, DELAY -> path = fromBus ? null : Path.NONE;
                case PRODUCT -> path = paths[in[0] / 2];
                case DSP -> {
                    for (int bit : in) {
                        path = longer(path, paths[bit / 2]);
                    }
                    path = extended(path, 0, 0, 0, 1);
                }
                case CARRY -> {
                    Path entering = extended(longer(paths[in[0] / 2], paths[in[1] / 2]), 0, 1, 0, 0);
                    path = longer(entering, extended(paths[in[2] / 2], 0, 0, 1, 0));
                }
                default -> {
                    for (int leaf : cover.leaves(number)) {
                        path = longer(path, paths[leaf]);
                    }
                    path = extended(path, 1, 0, 0, 0);
                }
            }
            paths[number] = path;
        }
        return paths;
    }

    private static @Nullable Path extended(@Nullable Path path, int luts, int chains, int bits, int dsps) {
        return path == null ? null : path.plus(luts, chains, bits, dsps);
    }

    private static @Nullable Path longer(@Nullable Path a, @Nullable Path b) {
        return a == null || (b != null && b.length() > a.length()) ? b : a;
    }

    private static Path longest(@Nullable Path[] paths, List<Integer> bits) {
        Path longest = Path.NONE;
        for (int bit : bits) {
            Path path = paths[bit / 2];
            longest = path != null && path.length() > longest.length() ? path : longest;
        }
        return longest;
    }
}
