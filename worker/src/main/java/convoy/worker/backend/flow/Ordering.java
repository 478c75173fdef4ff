package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.plugin.Target;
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

/** Orders a region's steps by priority, within their dependences. A step is put off past the exits that do not need it. */
public final class Ordering {
    /**
     * How to choose among the steps that are ready.
     *
     * @param keys by step id; the ready step with the least goes next
     * @param chaining how much earlier a step goes if it reads the result of the one before
     * @param crowded the number of live values from which only steps that add none are taken
     * @param sparesCopies whether a value waits until the one in the register that it is wanted in has been read
     */
    public record Policy(double[] keys, double chaining, int crowded, boolean sparesCopies) {}

    private final RegionFlow flow;
    private final List<Step> live = new ArrayList<>();
    private final List<List<Step>> predecessors = new ArrayList<>();
    private final List<List<Step>> successors = new ArrayList<>();

    /** By step id, the distinct values, other than immediates, that it reads. */
    private final List<List<Value>> reads = new ArrayList<>();

    private final int[] segment;
    private final int[] readers;

    /** By step id, the value that is in the register that the step's result is wanted in. */
    private final @Nullable Value[] displaced;

    private final int[] heights;

    Ordering(RegionFlow flow) {
        this.flow = flow;
        segment = new int[flow.stepCount];
        heights = new int[flow.stepCount];
        readers = new int[flow.valueCount];
        displaced = new Value[flow.stepCount];
        for (Step step : flow.steps) {
            Set<Value> read = new LinkedHashSet<>();
            step.forEachUse(read::add);
            step.stores.forEach(store -> read.add(store.value()));
            read.removeIf(Value::isImmediate);
            reads.add(List.copyOf(read));
            predecessors.add(new ArrayList<>());
            successors.add(new ArrayList<>());
        }
        findLiveSteps();
        for (Step step : live) {
            reads.get(step.id).forEach(value -> readers[value.id]++);
            for (Step.Demand demand : step.demands) {
                Step producer = demand.value().producer;
                for (int i = 0; producer != null && i < flow.entering.size(); i++) {
                    if (flow.entering.get(i).entryLocation == demand.place()) {
                        displaced[producer.id] = flow.entering.get(i);
                    }
                }
            }
        }
    }

    /** Works backwards, linking each needed step to those that it needs, and measuring its distance from the end. */
    private void findLiveSteps() {
        Target target = flow.plan.machine.target;
        boolean[] needed = new boolean[flow.stepCount];
        Arrays.fill(segment, Integer.MAX_VALUE);
        int exitsAhead = (int)
                flow.steps.stream().filter(step -> step.kind == Step.Kind.EXIT).count();
        int floor = 0;
        int tallest = 0;
        for (int i = flow.steps.size() - 1; i >= 0; i--) {
            Step step = flow.steps.get(i);
            boolean exit = step.kind == Step.Kind.EXIT;
            exitsAhead -= exit ? 1 : 0;
            floor = exit ? tallest : floor;
            if (exit || step.observable || i < flow.prologueSteps) {
                segment[i] = exitsAhead;
                heights[i] =
                        Math.max(heights[i], floor + (exit && step.operation != null ? target.delaySlots() + 1 : 1));
            } else if (!needed[i]) {
                continue;
            }
            live.add(step);
            tallest = step.speculable ? tallest : Math.max(tallest, heights[i]);
            for (Value value : reads.get(i)) {
                if (value.producer != null) {
                    boolean operand = Arrays.asList(step.inputs).contains(value);
                    int from = value == step.guard ? heights[i] + 2 : exit && !operand ? floor + 1 : heights[i];
                    needed[value.producer.id] = true;
                    link(value.producer, step, from + value.producer.latency());
                }
            }
            for (Step.Dependence dependence : step.after) {
                link(flow.steps.get(dependence.step()), step, heights[i] + dependence.distance());
            }
        }
        Collections.reverse(live);
        Set<Step> kept = new HashSet<>(live);
        live.forEach(step -> predecessors.get(step.id).retainAll(kept));
    }

    private void link(Step from, Step to, int height) {
        predecessors.get(to.id).add(from);
        successors.get(from.id).add(to);
        segment[from.id] = Math.min(segment[from.id], segment[to.id]);
        heights[from.id] = Math.max(heights[from.id], height);
    }

    public int size() {
        return live.size();
    }

    /** By step id, the cycles from its start to the region's end if nothing else were in the way. */
    public int[] heights() {
        return heights;
    }

    /** An order that needs few registers. */
    List<Step> frugal() {
        return order(new Policy(depthFirst(false), 0, flow.plan.limit - 1, true));
    }

    /**
     * Keys that finish one expression before starting the next. Interleaved iterations stay as they are.
     *
     * @param conditionFirst whether an exit's condition comes before the other work that precedes the exit
     */
    public double[] depthFirst(boolean conditionFirst) {
        double[] keys = new double[flow.stepCount];
        if (flow.region.head().interleaved) {
            Arrays.setAll(keys, id -> id + 1);
            if (conditionFirst) {
                conditionFirst(keys);
            }
            return keys;
        }
        int[] count = {0};
        List<Step> roots = new ArrayList<>();
        for (Step step : live) {
            if (step.kind != Step.Kind.EXIT) {
                if (step.observable
                        || successors.get(step.id).size() > 1
                        || successors.get(step.id).stream().anyMatch(next -> next.kind == Step.Kind.EXIT)) {
                    roots.add(step);
                }
                continue;
            }
            if (conditionFirst) {
                Stream.concat(Stream.ofNullable(step.guard), Arrays.stream(step.inputs))
                        .forEach(value -> visit(value.producer, keys, count));
            }
            roots.stream()
                    .filter(root -> segment[root.id] <= segment[step.id])
                    .forEach(root -> visit(root, keys, count));
            visit(step, keys, count);
        }
        return keys;
    }

    private void visit(@Nullable Step step, double[] keys, int[] count) {
        if (step == null || keys[step.id] != 0) {
            return;
        }
        List<Step> before = new ArrayList<>(predecessors.get(step.id));
        // The longer computation goes first, so that the shorter one's result does not wait in a register.
        before.sort(Comparator.comparingInt(this::depthOf).reversed());
        before.forEach(each -> visit(each, keys, count));
        keys[step.id] = ++count[0];
    }

    private int depthOf(Step step) {
        int depth = 0;
        for (Step each = step;
                depth < 8 && !predecessors.get(each.id).isEmpty();
                each = predecessors.get(each.id).get(0)) {
            depth += predecessors.get(each.id).size();
        }
        return depth;
    }

    public List<Step> order(Policy policy) {
        int[] waiting = new int[flow.stepCount];
        int[] unread = readers.clone();
        List<Step> ready = new ArrayList<>();
        for (Step step : live) {
            waiting[step.id] = predecessors.get(step.id).size();
            if (waiting[step.id] == 0) {
                ready.add(step);
            }
        }
        boolean[] held = new boolean[flow.valueCount];
        int pressure = 0;
        for (Value value : flow.entering) {
            held[value.id] = value.entryLocation != Value.NOWHERE && !value.outside && unread[value.id] > 0;
            pressure += held[value.id] ? 1 : 0;
        }
        List<Step> order = new ArrayList<>(live.size());
        for (int current = 0; order.size() < live.size(); ) {
            Step last = order.isEmpty() ? null : order.get(order.size() - 1);
            Step next = order.size() < flow.prologueSteps
                    ? live.get(order.size())
                    : pick(ready, current, policy, pressure, unread, last);
            ready.remove(next);
            order.add(next);
            current += next.kind == Step.Kind.EXIT ? 1 : 0;
            for (Value value : reads.get(next.id)) {
                boolean before = held[value.id];
                held[value.id] = --unread[value.id] > 0 && !value.outside;
                pressure += Boolean.compare(held[value.id], before);
            }
            for (Value value : next.outputs) {
                held[value.id] = unread[value.id] > 0;
                pressure += held[value.id] ? 1 : 0;
            }
            for (Step successor : successors.get(next.id)) {
                if (--waiting[successor.id] == 0) {
                    ready.add(successor);
                }
            }
        }
        return order;
    }

    private Step pick(List<Step> ready, int current, Policy policy, int pressure, int[] unread, @Nullable Step last) {
        double large = 16.0 * flow.stepCount;
        Step best = null;
        double least = Double.MAX_VALUE;
        for (Step step : ready) {
            if (segment[step.id] != current) {
                continue;
            }
            double key = step.kind == Step.Kind.EXIT ? Double.MAX_VALUE / 2 : policy.keys[step.id];
            int growth = step.outputs.length;
            List<Value> read = reads.get(step.id);
            for (int i = 0; i < read.size(); i++) {
                growth -= unread[read.get(i).id] == 1 ? 1 : 0;
                key -= last != null && read.get(i).producer == last ? policy.chaining : 0;
            }
            key += pressure >= policy.crowded && growth > 0 ? large : 0;
            Value old = displaced[step.id];
            key += policy.sparesCopies && old != null && unread[old.id] > (read.contains(old) ? 1 : 0) ? 2 * large : 0;
            best = key < least ? step : best;
            least = Math.min(key, least);
        }
        return requireNonNull(best);
    }

    /** Changes a step's key, taking along the steps that would otherwise hold it back. */
    public void shift(Step step, double[] keys, double by) {
        keys[step.id] += by;
        for (Step each : by < 0 ? predecessors.get(step.id) : List.<Step>of()) {
            if (keys[each.id] >= keys[step.id]) {
                shift(each, keys, keys[step.id] - keys[each.id] - 0.01);
            }
        }
    }

    /** Changes keys so that what the first exit's jump reads comes before everything else. */
    public void conditionFirst(double[] keys) {
        Step exit = live.stream()
                .filter(step -> step.kind == Step.Kind.EXIT)
                .findFirst()
                .orElseThrow();
        Stream.concat(Stream.ofNullable(exit.guard), Arrays.stream(exit.inputs))
                .map(value -> value.producer)
                .filter(Objects::nonNull)
                .forEach(producer -> shift(producer, keys, -keys[producer.id] - 1));
    }
}
