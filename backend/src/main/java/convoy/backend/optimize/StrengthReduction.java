package convoy.backend.optimize;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Linear;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.common.job.CodeModel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Computes a loop's addresses and products by adding, and tests for its end on a value that it has anyway. */
public final class StrengthReduction {
    /** A counter is stepped in every iteration, so it pays only for a block that runs in this part of them. */
    private static final double MIN_SHARE = 0.5;

    /** Counters may take about one such part of the registers before the loop counts as crowded. */
    private static final int REGISTER_SHARE = 2;

    /** Testing a counter that is otherwise dead keeps it alive, which outweighs a few operations before the loop. */
    private static final int KEPT_ALIVE_COST = 8;

    /** A counter that stands for {@code form}; it starts at {@code initial} and gains {@code step}. */
    private record Counter(Node phi, Linear form, Linear initial, Linear step, boolean staysInMemory) {}

    private final MirFunction function;
    private final Loops loops;
    private final Loop loop;
    private final Block preheader;
    private final Block latch;
    private final Inductions inductions;
    private final Builder build;
    private final Set<Node> usedOutside;
    private final List<Block> blocks;

    /** The nodes to reduce, by the terms of their address or product. */
    private final Map<List<Linear.Term>, List<Node>> groups = new LinkedHashMap<>();

    private final Map<Node, Linear> forms = new HashMap<>();
    private final Map<List<Linear.Term>, Counter> counters = new LinkedHashMap<>();

    private StrengthReduction(MirFunction function, Loops loops, Loop loop, Set<Node> usedOutside) {
        this.function = function;
        this.loops = loops;
        this.loop = loop;
        this.usedOutside = usedOutside;
        preheader = requireNonNull(loop.preheader());
        latch = requireNonNull(loop.latch());
        loop.blocks.forEach(block -> block.forEachNode(Node::resolveInputs));
        inductions = new Inductions(function, loop);
        build = new Builder(function);
        blocks = loop.blocks.stream().filter(block -> loops.of(block) == loop).toList();
    }

    public static void run(MirFunction function, InstructionInfo machine, CodeModel codeModel) {
        Loops loops = SimplifyCfg.withPreheaders(function);
        Set<Node> usedOutside = new HashSet<>();
        function.forEachNode(node -> Arrays.stream(node.inputs)
                .filter(input -> input.block != null && !loops.of(input.block).contains(node.block()))
                .forEach(usedOutside::add));
        boolean shortAddresses = machine.target.immediates().shortBuses(0, Word.ones(codeModel.dataBits()))
                == machine.target.immediates().shortBuses(0, 0);
        for (Loop loop : loops.innerFirst) {
            Block latch = loop.latch();
            if (latch != null && loops.of(latch) == loop) {
                StrengthReduction reduction = new StrengthReduction(function, loops, loop, usedOutside);
                reduction.collect(machine);
                reduction.reduce(
                        shortAddresses,
                        loop.hasCall()
                                ? machine.target.convention().calleeSaved().length
                                : machine.target.convention().limit());
                reduction.replaceTest();
            }
        }
        function.tidy();
    }

    private void collect(InstructionInfo machine) {
        for (Block block : blocks) {
            for (Node node : block.frequency < MIN_SHARE * loop.header.frequency ? List.<Node>of() : block.nodes) {
                boolean product = node.op == Op.MUL && (!machine.has(Op.MUL) || loop.children.isEmpty());
                Linear form =
                        node.access != null ? inductions.form(node.input(0)) : product ? inductions.form(node) : null;
                Linear step = form == null ? null : inductions.stepOf(form);
                if (form != null && step != null && !form.filter(loop::defines).isConstant()) {
                    forms.put(node, form);
                    groups.computeIfAbsent(form.terms(), unused -> new ArrayList<>())
                            .add(node);
                }
            }
        }
        // A product that only feeds addresses disappears with them.
        Set<Node> needed = neededWithout(node -> node.access != null && forms.containsKey(node), false);
        groups.values().forEach(group -> group.removeIf(node -> node.access == null && !needed.contains(node)));
        groups.values().removeIf(List::isEmpty);
    }

    private void reduce(boolean shortAddresses, int registers) {
        Map<List<Linear.Term>, Integer> sharers = new HashMap<>();
        groups.keySet().forEach(terms -> sharers.merge(withoutSymbols(terms), 1, Integer::sum));
        boolean crowded = REGISTER_SHARE * (groups.size() + loop.header.phis.size() - 1) > registers;
        Map<Node, Counter> chosen = new HashMap<>();
        groups.forEach((terms, group) -> {
            // Arrays that are walked in step can share one offset, at the price of an address in each addition.
            boolean shares = sharers.getOrDefault(withoutSymbols(terms), 0) > 1
                    && (crowded || (shortAddresses && group.size() > 1));
            List<Linear.Term> key = shares ? withoutSymbols(terms) : terms;
            boolean isCounterAlready = key.size() == 1 && key.get(0).coefficient() == 1;
            if (!isCounterAlready && (loop.children.isEmpty() || !crowded || group.get(0).access == null)) {
                long offset = shares
                        ? 0
                        : group.stream()
                                .mapToLong(
                                        node -> requireNonNull(forms.get(node)).constant())
                                .min()
                                .orElse(0);
                boolean always = group.stream()
                        .anyMatch(node -> node.access != null && loops.dominators.dominates(node.block(), latch));
                Counter counter = counters.computeIfAbsent(key, unused -> newCounter(new Linear(key, offset), always));
                group.forEach(node -> chosen.put(node, counter));
            }
        });
        for (Block block : blocks) {
            List<Node> old = block.nodes;
            block.nodes = new ArrayList<>();
            build.in(block);
            for (Node node : old) {
                Counter counter = chosen.get(node);
                if (counter != null) {
                    Linear rest = requireNonNull(forms.get(node)).plus(counter.form, -1, function.word);
                    Node value = build.make(Op.ADD, counter.phi, rest.build(build));
                    if (node.access != null) {
                        node.inputs[0] = value;
                    } else {
                        node.replaceWith(value);
                    }
                }
                block.nodes.add(node);
            }
        }
        for (Counter counter : counters.values()) {
            Node step = counter.step.build(build.in(preheader));
            counter.phi.inputs[loop.header.predecessors.indexOf(latch)] =
                    build.in(latch).make(Op.ADD, counter.phi, step);
        }
    }

    private static List<Linear.Term> withoutSymbols(List<Linear.Term> terms) {
        return terms.stream().filter(term -> term.node().op != Op.SYMBOL).toList();
    }

    private Counter newCounter(Linear form, boolean staysInMemory) {
        Linear initial = inductions.initial(form);
        Node first = initial.build(build.in(preheader));
        return new Counter(
                function.newPhi(loop.header, first, first),
                form,
                initial,
                requireNonNull(inductions.stepOf(form)),
                staysInMemory);
    }

    /** The loop's nodes that are still needed if some accesses get new addresses, and perhaps without the latch's test. */
    private Set<Node> neededWithout(Predicate<Node> readdressed, boolean withoutTest) {
        Deque<Node> work = new ArrayDeque<>();
        for (Block block : loop.blocks) {
            block.forEachNode(node -> {
                if (usedOutside.contains(node)
                        || node.effect().isObservable()
                        || (node == block.end && !(withoutTest && block == latch))) {
                    work.push(node.resolved());
                }
            });
        }
        Set<Node> needed = new HashSet<>();
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (loop.defines(node) && needed.add(node)) {
                Arrays.stream(node.inputs)
                        .skip(readdressed.test(node) ? 1 : 0)
                        .forEach(input -> work.push(input.resolved()));
            }
        }
        return needed;
    }

    /** Compares a counter's value at the top of the iteration with its last, so that the test waits for nothing. */
    private void replaceTest() {
        Inductions.Exit exit = inductions.latchExit();
        long trips = inductions.constantTrips();
        loop.header.trips = trips;
        if (trips == 0 && (exit == null || !exit.step().isConstant())) {
            return;
        }
        Set<Node> needed = neededWithout(node -> false, true);
        List<Counter> candidates = new ArrayList<>(counters.values());
        for (Node phi : loop.header.phis) {
            if (inductions.isCounter(phi)) {
                candidates.add(new Counter(
                        phi,
                        Linear.of(phi),
                        inductions.initial(Linear.of(phi)),
                        requireNonNull(inductions.stepOf(Linear.of(phi))),
                        false));
            }
        }
        Counter best = null;
        Linear bestLast = null;
        int least = Integer.MAX_VALUE;
        for (Counter counter : candidates) {
            Linear last = lastValue(counter, exit, trips);
            int cost = last == null
                    ? least
                    : (needed.contains(counter.phi) ? 0 : KEPT_ALIVE_COST)
                            + last.terms().stream()
                                    .mapToInt(term -> term.node().op.isConstant() ? 1 : 2)
                                    .sum();
            if (cost < least) {
                best = counter;
                bestLast = last;
                least = cost;
            }
        }
        if (best != null && bestLast != null) {
            Node last = bestLast.build(build.in(preheader));
            latch.end.inputs[0] = build.in(latch).make(Op.EQ, best.phi, last);
            if (loop.contains(latch.successors.get(0))) {
                latch.swapSuccessors();
            }
        }
    }

    /** A counter's value in the last iteration, provided that it cannot wrap around to that value earlier. */
    private @Nullable Linear lastValue(Counter counter, Inductions.@Nullable Exit exit, long trips) {
        long step = counter.step.constant();
        if (!counter.step.isConstant() || step == 0 || step != (int) step) {
            return null;
        }
        if (trips > 0 && trips <= Integer.MAX_VALUE && Math.abs(step * trips) <= Integer.MAX_VALUE) {
            return counter.initial.plus(Linear.of(step), trips - 1, function.word);
        }
        if (exit == null || !exit.step().isConstant() || step % exit.step().constant() != 0) {
            return null;
        }
        long ratio = step / exit.step().constant();
        return Math.abs(ratio) == 1 || counter.staysInMemory
                ? counter.initial.plus(inductions.initial(exit.difference()), -ratio, function.word)
                : null;
    }
}
