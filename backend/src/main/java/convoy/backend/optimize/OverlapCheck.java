package convoy.backend.optimize;

import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Inductions;
import convoy.backend.analysis.Linear;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Cloner;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.llvm.ir.IrDetail;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A run-time test of whether the memory that a loop of one block walks through with one pointer overlaps what it walks
 * through with another. Only pairs are tested that alias analysis cannot tell apart, and of which one is written.
 */
final class OverlapCheck {
    /** Each pair costs five operations on every entry to the loop. */
    private static final int MAX_PAIRS = 6;

    /** Accesses whose addresses differ by constants, and gain {@code stride} in each trip. */
    private record Walk(int number, List<Linear.Term> base, long stride, List<Node> accesses) {}

    private record Pair(Walk first, Walk second) {}

    /** The bytes from {@code start} on. */
    private record Range(Node start, Node length) {}

    private final MirFunction function;
    private final Inductions sums;
    private final List<Pair> pairs = new ArrayList<>();

    /** The source's own alias scopes have numbers from 0 up. */
    private final int domain;

    /** {@code number} tells the loop from the others that are versioned in the function. */
    OverlapCheck(MirFunction function, Block body, Inductions sums, int number) {
        this.function = function;
        this.sums = sums;
        this.domain = -1 - number;
        if (body.nodes.stream().anyMatch(node -> node.op == Op.SCOPE)) {
            return;
        }
        Map<List<Linear.Term>, Walk> walks = new LinkedHashMap<>();
        for (Node node : body.nodes) {
            // A guarded access may lie anywhere in the trips that skip it.
            if (node.access != null && !node.guarded && !node.access.isVolatile() && !node.access.isParallelIn(body)) {
                Linear address = sums.form(node.input(0));
                Linear step = sums.stepOf(address);
                if (step != null && step.isConstant() && step.constant() == (int) step.constant()) {
                    walks.computeIfAbsent(
                                    address.terms(),
                                    base -> new Walk(walks.size(), base, step.constant(), new ArrayList<>()))
                            .accesses
                            .add(node);
                }
            }
        }
        for (Walk first : walks.values()) {
            walks.values().stream()
                    .filter(second -> second.number > first.number && conflict(first, second))
                    .forEach(second -> pairs.add(new Pair(first, second)));
        }
        if (pairs.size() > MAX_PAIRS) {
            pairs.clear();
        }
    }

    private static boolean conflict(Walk first, Walk second) {
        return first.accesses.stream()
                .anyMatch(a -> second.accesses.stream()
                        .anyMatch(b -> (a.op == Op.STORE || b.op == Op.STORE)
                                && Aliases.mayOverlap(a.access(), b.access(), 1)));
    }

    boolean isUseful() {
        return !pairs.isEmpty();
    }

    /** Builds the condition that some pair overlaps, given the trips after the first. */
    Node build(Builder build, Node repeats) {
        Node overlaps = build.number(0);
        for (Pair pair : pairs) {
            Range a = range(build, pair.first, repeats);
            Range b = range(build, pair.second, repeats);
            Node either = build.make(
                    Op.OR,
                    build.make(Op.GTU, a.length, build.make(Op.SUB, b.start, a.start)),
                    build.make(Op.GTU, b.length, build.make(Op.SUB, a.start, b.start)));
            overlaps = build.make(Op.OR, overlaps, either);
        }
        return overlaps;
    }

    private Range range(Builder build, Walk walk, Node repeats) {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (Node access : walk.accesses) {
            long offset = sums.form(access.input(0)).constant();
            low = Math.min(low, offset);
            high = Math.max(high, offset + access.access().bytes());
        }
        Node travelled = build.make(Op.MUL, repeats, Math.abs(walk.stride));
        Node first =
                sums.initial(new Linear(walk.base, function.word.wrap(low))).build(build);
        return new Range(
                walk.stride < 0 ? build.make(Op.SUB, first, travelled) : first,
                build.make(Op.ADD, travelled, high - low));
    }

    /** Tells the copies of the accesses, as alias scopes, that no pair overlaps. */
    void assumeFalse(Cloner cloner) {
        for (Pair pair : pairs) {
            pair.first.accesses.forEach(node -> add(cloner.valueOf(node), List.of(scope(pair.first)), List.of()));
            pair.second.accesses.forEach(node -> add(cloner.valueOf(node), List.of(), List.of(scope(pair.first))));
        }
    }

    private IrDetail.Scope scope(Walk walk) {
        return new IrDetail.Scope(walk.number, domain);
    }

    private static void add(Node node, List<IrDetail.Scope> scopes, List<IrDetail.Scope> apart) {
        Access access = node.access();
        IrDetail.Access facts = access.facts() != null
                ? access.facts()
                : new IrDetail.Access(access.alignment(), false, new int[0], null, List.of(), List.of(), List.of());
        node.access = access.withFacts(new IrDetail.Access(
                facts.alignment(),
                facts.isVolatile(),
                facts.typePath(),
                facts.field(),
                Stream.concat(facts.scopes().stream(), scopes.stream())
                        .distinct()
                        .toList(),
                Stream.concat(facts.noAliasScopes().stream(), apart.stream())
                        .distinct()
                        .toList(),
                facts.groups()));
    }
}
