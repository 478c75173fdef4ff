package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A calling-context tree: how often each instruction of a run was executed under each chain of calls.
 *
 * <p>A call that is already in the chain does not lengthen it. That bounds the tree under recursion, and a chain still
 * names every function that is on the stack.
 */
public final class CallTree {
    /** Counters of about 100 bytes each. Past this many, new ones go to a context without callers. */
    private static final int MAX_COUNTERS = 1_000_000;

    private static final int MAX_CHAIN = 500;

    /** Two addresses: a call and its target, or the ends of a stretch of code. */
    public record Edge(int from, int to) {
        @Override
        public int hashCode() {
            return from * 0x9E3779B1 + to;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Edge edge && from == edge.from && to == edge.to;
        }
    }

    /** One chain of calls. */
    public static final class Context {
        private final @Nullable Context caller;
        private final @Nullable Edge call;
        private final int length;
        private final List<Context> callees = new ArrayList<>();
        /** Where each call leads: to one of the callees, or back here. */
        private final Map<Edge, Context> links = new HashMap<>();

        private final Map<Edge, long[]> stretches = new HashMap<>();
        private long cycles;

        private Context(@Nullable Context caller, @Nullable Edge call) {
            this.caller = caller;
            this.call = call;
            length = caller == null ? 0 : caller.length + 1;
        }

        /** The last call of the chain. A root has none. */
        public Edge call() {
            return requireNonNull(call);
        }

        public List<Context> callees() {
            return callees;
        }

        /** With those of the callees. */
        public long cycles() {
            return cycles;
        }

        /** How often each instruction ran here, by address. */
        public Map<Integer, Long> executions() {
            Map<Integer, Long> counts = new TreeMap<>();
            stretches.forEach((stretch, runs) -> {
                for (int address = stretch.from(); address <= stretch.to(); address++) {
                    counts.merge(address, runs[0], Long::sum);
                }
            });
            return counts;
        }

        private boolean includes(Edge other) {
            return caller != null && (other.equals(call) || caller.includes(other));
        }

        private long addUp() {
            stretches.forEach((stretch, runs) -> cycles += runs[0] * (stretch.to() - stretch.from() + 1));
            callees.forEach(callee -> cycles += callee.addUp());
            return cycles;
        }
    }

    private final Context root = new Context(null, null);
    private final Context overflow = new Context(null, null);
    private final Map<Edge, long[]> calls = new HashMap<>();
    private final Map<Edge, long[]> backwardJumps = new HashMap<>();
    private int counters;

    /** Where the run began, and where the cycles went whose callers there was no room to keep. */
    public List<Context> roots() {
        return List.of(root, overflow);
    }

    /** The cycles whose callers are not known. */
    public long cyclesWithoutCallers() {
        return overflow.cycles();
    }

    /** How often each call instruction led to each address. */
    public Map<Edge, Long> calls() {
        return totals(calls);
    }

    /** How often control went back, from the last instruction before a transfer to its target, within one call. */
    public Map<Edge, Long> backwardJumps() {
        return totals(backwardJumps);
    }

    private static Map<Edge, Long> totals(Map<Edge, long[]> counters) {
        Map<Edge, Long> totals = new HashMap<>();
        counters.forEach((edge, counter) -> totals.put(edge, counter[0]));
        return totals;
    }

    private static void count(Map<Edge, long[]> counters, Edge edge) {
        counters.computeIfAbsent(edge, unused -> new long[1])[0]++;
    }

    /** Fills the tree. It hears only of transfers, since the instructions between two of them run in order. */
    final class Recorder implements CallStack.Listener {
        private final Processor processor;
        private final CallStack stack;
        private final IntPredicate counts;
        /** One for each frame of the stack. */
        private final List<Context> contexts = new ArrayList<>(List.of(root));

        private int first;
        private long firstCycle;
        private boolean stackChanged;

        /** {@code counts} tells whether an address is, at this point of the run, in the part that is measured. */
        Recorder(Processor processor, CallStack stack, IntPredicate counts) {
            this.processor = processor;
            this.stack = stack;
            this.counts = counts;
            stack.listen(this);
        }

        /** Takes the place of {@link CallStack#transfer}. */
        void transfer(int last, int target) {
            ranUpTo(last);
            first = target;
            firstCycle = processor.cycle + 1;
            stackChanged = false;
            stack.transfer(last, target);
            if (target <= last && !stackChanged && counts.test(last)) {
                count(backwardJumps, new Edge(last, target));
            }
        }

        void finish() {
            ranUpTo(first + (int) (processor.cycle - firstCycle) - 1);
            roots().forEach(Context::addUp);
        }

        private void ranUpTo(int last) {
            int from = first;
            for (int next = first; next <= last + 1; next++) {
                if (next > last || !counts.test(next)) {
                    if (from < next) {
                        ran(new Edge(from, next - 1));
                    }
                    from = next + 1;
                }
            }
        }

        private void ran(Edge stretch) {
            Context context = current();
            long[] runs = context.stretches.get(stretch);
            if (runs != null) {
                runs[0]++;
            } else {
                count((hasRoom() ? context : overflow).stretches, stretch);
            }
        }

        @Override
        public void called(int callSite, int entry) {
            Edge call = new Edge(callSite, entry);
            Context caller = current();
            Context known = caller.links.get(call);
            contexts.add(known != null ? known : link(caller, call));
            stackChanged = true;
            if (counts.test(entry)) {
                count(calls, call);
            }
        }

        private Context link(Context caller, Edge call) {
            if (caller == overflow || caller.length == MAX_CHAIN || !hasRoom()) {
                return overflow;
            }
            Context callee = caller;
            if (!caller.includes(call)) {
                callee = new Context(caller, call);
                caller.callees.add(callee);
            }
            caller.links.put(call, callee);
            return callee;
        }

        private boolean hasRoom() {
            counters = Math.min(counters + 1, MAX_COUNTERS);
            return counters < MAX_COUNTERS;
        }

        @Override
        public void unwound(int frames) {
            for (int i = 0; i < frames; i++) {
                contexts.remove(contexts.size() - 1);
            }
            stackChanged = true;
        }

        @Override
        public void forgot(int index, int frames) {
            contexts.subList(index, index + frames).clear();
        }

        private Context current() {
            return contexts.get(contexts.size() - 1);
        }
    }
}
