package convoy.backend.allocate;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Coalescing by recolouring. A loop chooses its registers before its neighbours have, so values change registers at its
 * borders for no reason. For each such copy, most frequent first, this tries to give one end the other's register by
 * swapping the two along a Kempe chain: all that would be in the way, and all that would then be in theirs.
 *
 * <p>Requires that every loop has been allocated.
 *
 * <p>Guarantees that each web is in a register at the same superblocks as before, that no register is newly taken into
 * use other than one for arguments, and that the estimated cost only falls.
 */
final class Recoloring {
    /** A swap can make way for one that failed before it. Later rounds find next to nothing. */
    private static final int ROUNDS = 3;

    /** Longer chains seldom pay, and would make the time quadratic. */
    private static final int MAX_CHAIN = 48;

    /** Bounds the time on a huge function, in superblocks looked at. */
    private static final long MAX_STEPS = 2_000_000;

    /** A gain below this share of the copy's weight is taken for rounding. */
    private static final double LEAST_GAIN = 1e-6;

    /** A part wants the register of another, or else a fixed one. */
    private record Wish(WebPart part, @Nullable WebPart other, int register, double weight) {}

    private final Allocator allocator;
    private final Superblocks superblocks;

    /** By superblock, the part of each web that is in a register on entry. */
    private final List<Map<Web, WebPart>> parts = new ArrayList<>();

    /** By superblock, the part in each register. */
    private final List<Map<Integer, WebPart>> holders = new ArrayList<>();

    private long steps;

    private Recoloring(Allocator allocator) {
        this.allocator = allocator;
        this.superblocks = allocator.superblocks;
        for (int id = 0; id < superblocks.all.size(); id++) {
            parts.add(new LinkedHashMap<>());
            holders.add(new HashMap<>());
        }
        for (WebPart part : allocator.parts) {
            part.superblocks.stream().filter(id -> holds(part.register, id)).forEach(id -> {
                parts.get(id).put(part.web, part);
                holders.get(id).put(part.register, part);
            });
        }
        superblocks.all.forEach(this::survey);
    }

    static void run(Allocator allocator) {
        Recoloring recoloring = new Recoloring(allocator);
        List<Wish> wishes = new ArrayList<>();
        for (WebPart part : allocator.parts) {
            part.affinities.forEach((other, weight) -> wishes.add(new Wish(part, other, 0, weight)));
            part.preferences.forEach((register, weight) -> wishes.add(new Wish(part, null, register, weight)));
        }
        wishes.removeIf(wish -> wish.weight <= 0);
        wishes.sort(Comparator.comparingDouble(wish -> -wish.weight));
        boolean changed = true;
        for (int round = 0; round < ROUNDS && changed; round++) {
            changed = false;
            for (Wish wish : wishes) {
                changed |= recoloring.grant(wish);
            }
        }
        allocator.parts.forEach(part -> part.web.registers.put(part.scope, part.register));
    }

    private boolean holds(int register, int superblock) {
        return allocator.survives(register, superblocks.all.get(superblock));
    }

    private void survey(Superblock superblock) {
        Set<Node> entering = new HashSet<>(superblock.live);
        Map<Web, WebPart> here = parts.get(superblock.id);
        Set<WebPart> written = new LinkedHashSet<>();
        superblocks.forEachExit(superblock, (from, to) -> {
            double frequency = from.frequency * from.chanceOf(to);
            for (Node value : superblocks.of(to).live) {
                WebPart there = parts.get(superblocks.of(to).id).get(allocator.webs.of(value));
                Node source = Superblocks.supplied(value, from, to);
                if (there == null) {
                    continue;
                }
                if (entering.contains(source)) {
                    attract(there, here.get(allocator.webs.of(source)), frequency);
                } else if (allocator.arrivalRegister(source) >= 0) {
                    there.preferences.merge(allocator.arrivalRegister(source), frequency, Double::sum);
                } else if (written.add(there)) {
                    repelFromRead(there, superblock, from);
                }
            }
        });
        superblock.blocks.forEach(block ->
                block.forEachNode(node -> allocator.forEachPassed(node, (value, register) -> {
                    WebPart part = entering.contains(value) ? here.get(allocator.webs.of(value)) : null;
                    if (part != null) {
                        part.preferences.merge(register, block.frequency, Double::sum);
                    }
                })));
    }

    /** A new value may find its register still taken by one that the superblock reads. */
    private void repelFromRead(WebPart written, Superblock superblock, Block from) {
        SuperblockUsage usage = allocator.usage.get(superblock.id);
        for (Node value : superblock.live) {
            Web web = allocator.webs.of(value);
            if (web != written.web && !usage.passing.contains(value)) {
                attract(written, parts.get(superblock.id).get(web), -ScopeAllocator.HANDOVER_COST * from.frequency);
            }
        }
    }

    private static void attract(WebPart part, @Nullable WebPart other, double weight) {
        if (other != null && other != part) {
            part.affinities.merge(other, weight, Double::sum);
            other.affinities.merge(part, weight, Double::sum);
        }
    }

    /** Tries the bare chain, and then longer ones that keep the copies which have already vanished away. */
    private boolean grant(Wish wish) {
        int from = wish.part.register;
        int to = wish.other == null ? wish.register : wish.other.register;
        if (from == to || steps > MAX_STEPS) {
            return false;
        }
        Set<WebPart> best = Set.of();
        double bestGain = LEAST_GAIN * wish.weight;
        for (double glue : new double[] {Double.POSITIVE_INFINITY, wish.weight, Double.MIN_VALUE}) {
            Set<WebPart> chain = chain(wish.part, from, to, glue);
            double gain = gain(chain, from, to);
            if (gain > bestGain) {
                best = chain;
                bestGain = gain;
            }
        }
        for (WebPart part : best) {
            part.superblocks.stream().forEach(id -> holders.get(id).remove(part.register, part));
        }
        for (WebPart part : best) {
            part.register = from + to - part.register;
            part.superblocks.stream()
                    .filter(id -> holds(part.register, id))
                    .forEach(id -> holders.get(id).put(part.register, part));
        }
        return !best.isEmpty();
    }

    /**
     * The parts that must swap two registers along with the first, or none if they cannot. A part also takes those with
     * it that share its register and have an affinity of at least {@code glue}.
     */
    private Set<WebPart> chain(WebPart first, int one, int other, double glue) {
        List<WebPart> work = new ArrayList<>(List.of(first));
        Set<WebPart> chain = new LinkedHashSet<>(work);
        for (int i = 0; i < work.size(); i++) {
            WebPart part = work.get(i);
            for (int id = part.superblocks.nextSetBit(0); id >= 0; id = part.superblocks.nextSetBit(id + 1)) {
                steps++;
                if (holds(one, id) != holds(other, id) || chain.size() > MAX_CHAIN) {
                    return Set.of();
                }
                WebPart obstacle = holders.get(id).get(one + other - part.register);
                if (obstacle != null && chain.add(obstacle)) {
                    work.add(obstacle);
                }
            }
            part.affinities.forEach((neighbour, weight) -> {
                if (weight >= glue && neighbour.register == part.register && chain.add(neighbour)) {
                    work.add(neighbour);
                }
            });
        }
        return chain;
    }

    private double gain(Set<WebPart> chain, int one, int other) {
        int[] bankOf = allocator.machine.target.network().bankOf();
        double gain = 0;
        for (WebPart part : chain) {
            int before = part.register;
            int after = one + other - before;
            gain += part.fileCosts[bankOf[before]] - part.fileCosts[bankOf[after]];
            gain += part.preferences.getOrDefault(after, 0.0) - part.preferences.getOrDefault(before, 0.0);
            for (Map.Entry<WebPart, Double> affinity : part.affinities.entrySet()) {
                int register = affinity.getKey().register;
                if ((register == before || register == after) && !chain.contains(affinity.getKey())) {
                    gain += register == after ? affinity.getValue() : -affinity.getValue();
                }
            }
        }
        return gain;
    }
}
