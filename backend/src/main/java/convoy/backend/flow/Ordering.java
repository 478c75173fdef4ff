package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The prepass list scheduler. It puts a superblock's machine instructions in an order, without cycles, by always taking
 * the ready one with the least key. Keys range from depth first, as in Sethi and Ullman's order, which needs few
 * registers, to longest path first, which hides latencies. Once registers are crowded, it prefers what frees one.
 *
 * <p>Requires a dependence graph whose instructions are in an order that is valid.
 *
 * <p>Guarantees an order that respects every dependence, starts with the prologue and keeps the exits in their order.
 * Dead instructions are left out, and each of the others is put off past the exits that do not need it.
 */
public final class Ordering {
    /**
     * A guard is written to its register in one cycle and can be seen in the next, so a condition is due so much
     * earlier.
     */
    private static final int GUARD_LEAD = 2;

    /**
     * Telling a long computation from a short one takes only a few levels, and the whole depth would take quadratic
     * time.
     */
    private static final int MAX_DEPTH = 8;

    /**
     * Times the number of instructions, more than any two keys differ by, so that a penalty of this size always
     * decides.
     */
    private static final double DECISIVE = 16;

    /** Puts one key just in front of another, and behind any that was a whole place ahead. */
    private static final double JUST_BEFORE = 0.01;

    /**
     * How to choose among the machine instructions that are ready.
     *
     * @param keys by machine instruction id; the ready machine instruction with the least goes next
     * @param chaining how much earlier a machine instruction goes if it reads the result of the one before
     * @param crowded the number of live values from which only machine instructions that add none are taken
     * @param sparesCopies whether a value waits until the one in the register that it is wanted in has been read
     */
    public record Policy(double[] keys, double chaining, int crowded, boolean sparesCopies) {}

    private final DependenceGraph dependences;
    private final List<MachineInstr> live = new ArrayList<>();
    private final List<List<MachineInstr>> predecessors = new ArrayList<>();
    private final List<List<MachineInstr>> successors = new ArrayList<>();

    /** By machine instruction id, the distinct values, other than immediates, that it reads. */
    private final List<List<Value>> reads = new ArrayList<>();

    /** By id, the number of the first exit that needs the machine instruction. */
    private final int[] dueAtExit;

    private final int[] readers;

    /**
     * By machine instruction id, the value that is in the register that the machine instruction's result is wanted in.
     */
    private final @Nullable Value[] displaced;

    private final int[] heights;

    Ordering(DependenceGraph dependences) {
        this.dependences = dependences;
        dueAtExit = new int[dependences.instrCount];
        heights = new int[dependences.instrCount];
        readers = new int[dependences.valueCount];
        displaced = new Value[dependences.instrCount];
        for (MachineInstr instr : dependences.instrs) {
            Set<Value> read = new LinkedHashSet<>();
            instr.forEachUse(read::add);
            instr.stores.forEach(store -> read.add(store.value()));
            read.removeIf(Value::isImmediate);
            reads.add(List.copyOf(read));
            predecessors.add(new ArrayList<>());
            successors.add(new ArrayList<>());
        }
        findLiveInstrs();
        for (MachineInstr instr : live) {
            reads.get(instr.id).forEach(value -> readers[value.id]++);
            for (MachineInstr.Demand demand : instr.demands) {
                MachineInstr producer = demand.value().producer;
                for (int i = 0; producer != null && i < dependences.entering.size(); i++) {
                    if (dependences.entering.get(i).entryLocation == demand.place()) {
                        displaced[producer.id] = dependences.entering.get(i);
                    }
                }
            }
        }
    }

    /**
     * Works backwards, linking each needed machine instruction to those that it needs, and measuring its distance from
     * the end.
     */
    private void findLiveInstrs() {
        Target target = dependences.plan.machine.target;
        boolean[] needed = new boolean[dependences.instrCount];
        Arrays.fill(dueAtExit, Integer.MAX_VALUE);
        int exitsAhead = (int) dependences.instrs.stream()
                .filter(instr -> instr.kind == MachineInstr.Kind.EXIT)
                .count();
        int floor = 0;
        int tallest = 0;
        for (int i = dependences.instrs.size() - 1; i >= 0; i--) {
            MachineInstr instr = dependences.instrs.get(i);
            boolean exit = instr.kind == MachineInstr.Kind.EXIT;
            exitsAhead -= exit ? 1 : 0;
            floor = exit ? tallest : floor;
            if (exit || instr.observable || instr.inSourceOrder || i < dependences.prologueInstrs) {
                dueAtExit[i] = exitsAhead;
                heights[i] =
                        Math.max(heights[i], floor + (exit && instr.operation != null ? target.delaySlots() + 1 : 1));
            } else if (!needed[i]) {
                continue;
            }
            live.add(instr);
            tallest = instr.speculable ? tallest : Math.max(tallest, heights[i]);
            for (Value value : reads.get(i)) {
                if (value.producer != null) {
                    boolean operand = Arrays.asList(instr.inputs).contains(value);
                    int from =
                            value == instr.guard ? heights[i] + GUARD_LEAD : exit && !operand ? floor + 1 : heights[i];
                    needed[value.producer.id] = true;
                    link(value.producer, instr, from + value.producer.latency());
                }
            }
            for (MachineInstr.Dependence dependence : instr.after) {
                link(dependences.instrs.get(dependence.instr()), instr, heights[i] + dependence.distance());
            }
        }
        Collections.reverse(live);
        Set<MachineInstr> kept = new HashSet<>(live);
        live.forEach(instr -> predecessors.get(instr.id).retainAll(kept));
    }

    private void link(MachineInstr from, MachineInstr to, int height) {
        predecessors.get(to.id).add(from);
        successors.get(from.id).add(to);
        dueAtExit[from.id] = Math.min(dueAtExit[from.id], dueAtExit[to.id]);
        heights[from.id] = Math.max(heights[from.id], height);
    }

    public int size() {
        return live.size();
    }

    /** By machine instruction id, the cycles from its start to the superblock's end if nothing else were in the way. */
    public int[] heights() {
        return heights;
    }

    /** An order that needs few registers. */
    List<MachineInstr> frugal() {
        return order(new Policy(depthFirst(false), 0, dependences.plan.limit - 1, true));
    }

    /**
     * Keys that finish one expression before starting the next. Interleaved iterations stay as they are.
     *
     * @param conditionFirst whether an exit's condition comes before the other work that precedes the exit
     */
    public double[] depthFirst(boolean conditionFirst) {
        double[] keys = new double[dependences.instrCount];
        if (dependences.superblock.head().interleaved) {
            Arrays.setAll(keys, id -> id + 1);
            if (conditionFirst) {
                conditionFirst(keys);
            }
            return keys;
        }
        int[] count = {0};
        List<MachineInstr> roots = new ArrayList<>();
        for (MachineInstr instr : live) {
            if (instr.kind != MachineInstr.Kind.EXIT) {
                if (instr.observable
                        || instr.inSourceOrder
                        || successors.get(instr.id).size() > 1
                        || successors.get(instr.id).stream().anyMatch(next -> next.kind == MachineInstr.Kind.EXIT)) {
                    roots.add(instr);
                }
                continue;
            }
            if (conditionFirst) {
                Stream.concat(Stream.ofNullable(instr.guard), Arrays.stream(instr.inputs))
                        .forEach(value -> visit(value.producer, keys, count));
            }
            roots.stream()
                    .filter(root -> dueAtExit[root.id] <= dueAtExit[instr.id])
                    .forEach(root -> visit(root, keys, count));
            visit(instr, keys, count);
        }
        return keys;
    }

    private void visit(@Nullable MachineInstr instr, double[] keys, int[] count) {
        if (instr == null || keys[instr.id] != 0) {
            return;
        }
        List<MachineInstr> before = new ArrayList<>(predecessors.get(instr.id));
        // The longer computation goes first, so that the shorter one's result does not wait in a register.
        before.sort(Comparator.comparingInt(this::depthOf).reversed());
        before.forEach(each -> visit(each, keys, count));
        keys[instr.id] = ++count[0];
    }

    private int depthOf(MachineInstr instr) {
        int depth = 0;
        for (MachineInstr each = instr;
                depth < MAX_DEPTH && !predecessors.get(each.id).isEmpty();
                each = predecessors.get(each.id).get(0)) {
            depth += predecessors.get(each.id).size();
        }
        return depth;
    }

    public List<MachineInstr> order(Policy policy) {
        int[] waiting = new int[dependences.instrCount];
        int[] unread = readers.clone();
        List<MachineInstr> ready = new ArrayList<>();
        for (MachineInstr instr : live) {
            waiting[instr.id] = predecessors.get(instr.id).size();
            if (waiting[instr.id] == 0) {
                ready.add(instr);
            }
        }
        boolean[] held = new boolean[dependences.valueCount];
        int pressure = 0;
        for (Value value : dependences.entering) {
            held[value.id] = value.entryLocation != Value.NOWHERE && !value.outside && unread[value.id] > 0;
            pressure += held[value.id] ? 1 : 0;
        }
        List<MachineInstr> order = new ArrayList<>(live.size());
        for (int current = 0; order.size() < live.size(); ) {
            MachineInstr last = order.isEmpty() ? null : order.get(order.size() - 1);
            MachineInstr next = order.size() < dependences.prologueInstrs
                    ? live.get(order.size())
                    : pick(ready, current, policy, pressure, unread, last);
            ready.remove(next);
            order.add(next);
            current += next.kind == MachineInstr.Kind.EXIT ? 1 : 0;
            for (Value value : reads.get(next.id)) {
                boolean before = held[value.id];
                held[value.id] = --unread[value.id] > 0 && !value.outside;
                pressure += Boolean.compare(held[value.id], before);
            }
            for (Value value : next.outputs) {
                held[value.id] = unread[value.id] > 0;
                pressure += held[value.id] ? 1 : 0;
            }
            for (MachineInstr successor : successors.get(next.id)) {
                if (--waiting[successor.id] == 0) {
                    ready.add(successor);
                }
            }
        }
        return order;
    }

    private MachineInstr pick(
            List<MachineInstr> ready,
            int current,
            Policy policy,
            int pressure,
            int[] unread,
            @Nullable MachineInstr last) {
        double large = DECISIVE * dependences.instrCount;
        MachineInstr best = null;
        double least = Double.MAX_VALUE;
        for (MachineInstr instr : ready) {
            if (dueAtExit[instr.id] != current) {
                continue;
            }
            double key = instr.kind == MachineInstr.Kind.EXIT ? Double.MAX_VALUE / 2 : policy.keys[instr.id];
            int growth = instr.outputs.length;
            List<Value> read = reads.get(instr.id);
            for (int i = 0; i < read.size(); i++) {
                growth -= unread[read.get(i).id] == 1 ? 1 : 0;
                key -= last != null && read.get(i).producer == last ? policy.chaining : 0;
            }
            key += pressure >= policy.crowded && growth > 0 ? large : 0;
            Value old = displaced[instr.id];
            // A copy that could have been spared is certain, so it outweighs a spill that is only likely.
            key += policy.sparesCopies && old != null && unread[old.id] > (read.contains(old) ? 1 : 0) ? 2 * large : 0;
            best = key < least ? instr : best;
            least = Math.min(key, least);
        }
        return requireNonNull(best);
    }

    /** Changes a machine instruction's key, taking along the machine instructions that would otherwise hold it back. */
    public void shift(MachineInstr instr, double[] keys, double by) {
        keys[instr.id] += by;
        for (MachineInstr each : by < 0 ? predecessors.get(instr.id) : List.<MachineInstr>of()) {
            if (keys[each.id] >= keys[instr.id]) {
                shift(each, keys, keys[instr.id] - keys[each.id] - JUST_BEFORE);
            }
        }
    }

    /** Changes keys so that what the first exit's jump reads comes before everything else. */
    public void conditionFirst(double[] keys) {
        MachineInstr exit = live.stream()
                .filter(instr -> instr.kind == MachineInstr.Kind.EXIT)
                .findFirst()
                .orElseThrow();
        Stream.concat(Stream.ofNullable(exit.guard), Arrays.stream(exit.inputs))
                .map(value -> value.producer)
                .filter(Objects::nonNull)
                .forEach(producer -> shift(producer, keys, -keys[producer.id] - 1));
    }
}
