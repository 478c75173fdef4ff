package convoy.backend.allocate;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Network;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Priority-based colouring of the webs in one loop's own superblocks. Each web's gain is the memory traffic that a
 * register would save it. Webs are taken by gain for their extent, and each gets the register that costs least, or none
 * if every register costs more than it gains. All costs are in moves for each call of the function.
 *
 * <p>Requires that hotter loops have been allocated, since their choices at the borders are hints here.
 *
 * <p>Guarantees that every web of the loop has an entry for it in {@link Web#registers}, and that webs which are live
 * into the same superblock have different registers.
 */
final class ScopeAllocator {
    /** What it costs, in moves, to take a register that the scheduler could have used to overlap operations. */
    private static final double CROWDING_COST = 0.6;

    /** With this many registers to spare, a superblock does not miss another. */
    private static final int COMFORTABLE_ROOM = 3;

    /**
     * The part of a load or store that a register saves at the border with a loop that is still to be allocated. That
     * loop will probably follow this one's choice, but the stack would have done as well.
     */
    private static final double UNDECIDED_BORDER = 0.25;

    /**
     * Likewise where the other loop keeps the web on the stack: a register then costs a load or a store at some of the
     * crossings.
     */
    private static final double SPILLED_BORDER = -0.5;

    /**
     * In memory accesses, what it costs to overfill a superblock with a web that it reads. The spiller evicts another
     * value, but the web's own load goes.
     */
    private static final double OVERFLOW_IF_READ = 0.9;

    /**
     * Likewise with a web that only passes through, or a constant. The evicted value needs a load, and mostly a store.
     */
    private static final double OVERFLOW_IF_IDLE = 1.5;

    /**
     * The memory accesses around a call for a web with several definitions: a load, and a store unless its slot is
     * still current.
     */
    private static final double ACCESSES_IF_REWRITTEN = 1.5;

    /** The chance that a copy is needed when two values take turns in a register within one superblock. */
    static final double HANDOVER_COST = 0.5;

    /**
     * What competing for a file's read ports costs. It is small, so it only spreads the load between files that are
     * equally near.
     */
    private static final double PORT_CONTENTION_COST = 0.2;

    private static final class Candidate {
        final Web web;
        final List<Superblock> superblocks = new ArrayList<>();
        final List<Superblock> passes = new ArrayList<>();
        final BitSet ids = new BitSet();
        final BitSet writtenIn = new BitSet();
        final List<Node> readers = new ArrayList<>();
        final List<Node> writers = new ArrayList<>();

        /** Registers that it has just across the scope's borders, with how often they are crossed. */
        final Map<Integer, Double> neighbours = new HashMap<>();

        double[] fileCosts = {};
        double gain;

        Candidate(Web web) {
            this.web = web;
        }
    }

    private final Allocator allocator;
    private final Loop scope;
    private final Network network;
    private final Map<Web, Candidate> candidates = new LinkedHashMap<>();
    private final double[] fileLoad;

    ScopeAllocator(Allocator allocator, Loop scope, List<Superblock> superblocks) {
        this.allocator = allocator;
        this.scope = scope;
        this.network = allocator.machine.target.network();
        this.fileLoad = new double[network.banks().length];
        superblocks.forEach(this::survey);
    }

    private void survey(Superblock superblock) {
        SuperblockUsage usage = allocator.usage.get(superblock.id);
        for (Node value : superblock.live) {
            if (allocator.staysInPort(value)) {
                continue;
            }
            Candidate candidate = candidates.computeIfAbsent(allocator.webs.of(value), Candidate::new);
            candidate.superblocks.add(superblock);
            candidate.ids.set(superblock.id);
            if (usage.passing.contains(value)) {
                candidate.passes.add(superblock);
            }
            List<Node> readers = usage.readers.getOrDefault(candidate.web, List.of());
            candidate.readers.addAll(readers);
            if (!readers.isEmpty()) {
                candidate.gain += readers.get(0).block().frequency
                        * (value.op == Op.HOLD ? value.number * Math.sqrt(readers.size()) : Allocator.MEMORY_COST);
            }
            for (Block from : superblock.head().predecessors) {
                surveyEdge(candidate, value, from, superblock);
            }
        }
        allocator.superblocks.forEachExit(superblock, (from, to) -> {
            Superblock target = allocator.superblocks.of(to);
            for (int i = 0; target.scope != scope && i < target.live.size(); i++) {
                Web web = allocator.webs.of(target.live.get(i));
                Candidate candidate = candidates.get(web);
                if (candidate != null) {
                    border(candidate, target.scope, from.frequency * from.chanceOf(to));
                }
            }
        });
    }

    private void surveyEdge(Candidate candidate, Node value, Block from, Superblock superblock) {
        Superblock source = allocator.superblocks.of(from);
        double frequency = from.frequency * from.chanceOf(superblock.head());
        Node writer = allocator.usage.get(source.id).writers.get(candidate.web);
        if (writer != null && !candidate.writtenIn.get(source.id)) {
            candidate.writtenIn.set(source.id);
            candidate.writers.add(writer);
            candidate.gain += value.op == Op.HOLD ? -frequency : frequency * Allocator.MEMORY_COST;
        } else if (writer == null && source.scope != scope) {
            border(candidate, source.scope, frequency);
        }
    }

    private static void border(Candidate candidate, Loop other, double frequency) {
        Integer register = candidate.web.registers.get(other);
        double cost = candidate.web.isConstant() ? 1 : Allocator.MEMORY_COST;
        candidate.gain += frequency
                * cost
                * (register == null ? UNDECIDED_BORDER : register == Superblock.Home.NONE ? SPILLED_BORDER : 1);
        if (register != null && register != Superblock.Home.NONE) {
            candidate.neighbours.merge(register, frequency, Double::sum);
        }
    }

    void run() {
        List<Candidate> order = new ArrayList<>(candidates.values());
        order.sort(Comparator.comparingDouble(candidate -> -candidate.gain / Math.sqrt(candidate.superblocks.size())));
        for (Candidate candidate : order) {
            int register = choose(candidate);
            candidate.web.registers.put(scope, register);
            if (register != Superblock.Home.NONE) {
                take(candidate, register);
            }
        }
    }

    private int choose(Candidate candidate) {
        double gain = candidate.gain;
        for (Superblock superblock : candidate.superblocks) {
            if (allocator.entering[superblock.id] >= allocator.entryCapacity()) {
                return Superblock.Home.NONE;
            }
        }
        for (Superblock superblock : candidate.passes) {
            int room = allocator.capacity
                    - allocator.passing[superblock.id]
                    - allocator.usage.get(superblock.id).pressure
                    - 1;
            boolean read = allocator.usage.get(superblock.id).readers.containsKey(candidate.web);
            double overflow = read && !candidate.web.isConstant() ? OVERFLOW_IF_READ : OVERFLOW_IF_IDLE;
            gain -= superblock.frequency()
                    * (room < 0
                            ? overflow * Allocator.MEMORY_COST
                            : room < COMFORTABLE_ROOM && !read ? CROWDING_COST : 0);
        }
        double[] fileCosts = new double[network.banks().length];
        double cheapestFile = Double.MAX_VALUE;
        for (int file : network.files()) {
            fileCosts[file] = fileCost(candidate, file);
            cheapestFile = Math.min(cheapestFile, fileCosts[file]);
        }
        candidate.fileCosts = fileCosts;
        List<Superblock> afterCalls = candidate.superblocks.stream()
                .filter(superblock -> superblock.precedingCall() != null || superblock.beforeSaves)
                .toList();
        int best = Superblock.Home.NONE;
        double bestCost = gain + cheapestFile;
        for (int[] group : List.of(allocator.convention.callerSaved(), allocator.convention.calleeSaved())) {
            for (int register : group) {
                if (!allocator.taken[register].intersects(candidate.ids)) {
                    double cost = fileCosts[network.bankOf()[register]]
                            + lostAtCalls(candidate, afterCalls, register)
                            + registerCost(candidate, register);
                    best = cost < bestCost ? register : best;
                    bestCost = Math.min(cost, bestCost);
                }
            }
        }
        return best;
    }

    private double lostAtCalls(Candidate candidate, List<Superblock> afterCalls, int register) {
        double cost = 0;
        for (Superblock superblock : afterCalls) {
            if (!allocator.survives(register, superblock)) {
                cost += superblock.frequency()
                        * Allocator.MEMORY_COST
                        * (candidate.writers.size() > 1 ? ACCESSES_IF_REWRITTEN : 1);
            }
        }
        return cost;
    }

    private double registerCost(Candidate candidate, int register) {
        Web web = candidate.web;
        double cost = -web.hints.getOrDefault(register, 0.0) - candidate.neighbours.getOrDefault(register, 0.0);
        for (Map.Entry<Web, Double> partner : web.partners.entrySet()) {
            cost -= partner.getKey().registers.containsValue(register) ? partner.getValue() : 0;
        }
        if (allocator.isCalleeSaved(register) && !allocator.opened.contains(register)) {
            cost += allocator.openingCost;
        }
        // If one value leaves a register in the superblock in which another arrives, they may be in each other's way.
        for (int id = candidate.writtenIn.nextSetBit(0); id >= 0; id = candidate.writtenIn.nextSetBit(id + 1)) {
            cost += allocator.taken[register].get(id) || allocator.written[register].get(id)
                    ? HANDOVER_COST * allocator.superblocks.all.get(id).frequency()
                    : 0;
        }
        if (allocator.written[register].intersects(candidate.ids)) {
            cost += candidate.superblocks.stream()
                    .filter(superblock -> allocator.written[register].get(superblock.id))
                    .mapToDouble(superblock -> HANDOVER_COST * superblock.frequency())
                    .sum();
        }
        return cost;
    }

    /** The extra copies that the file's distance from the units costs, and the crowding of its ports. */
    private double fileCost(Candidate candidate, int file) {
        double cost = 0;
        double traffic = 0;
        for (Node reader : candidate.readers) {
            cost += reader.block().frequency * extraHops(reader, candidate.web, file);
            traffic += reader.block().frequency;
        }
        for (Node writer : candidate.writers) {
            cost += writer.block == null ? 0 : writer.block.frequency * extraHops(writer, null, file);
        }
        return cost
                + PORT_CONTENTION_COST
                        * traffic
                        * fileLoad[file]
                        / (scope.header.frequency * network.banks()[file].reads().length);
    }

    /** Copies needed between a file and a node's operand that reads the web, or its result if there is none. */
    private int extraHops(Node node, @Nullable Web read, int file) {
        if (node.op == Op.SELECT || !(node.op.isArithmetic() || node.op == Op.MACHINE || node.access != null)) {
            return 0;
        }
        int least = Network.UNREACHABLE;
        for (MachineOp.Choice choice : allocator.machine.of(node).choices()) {
            Implementation unit = choice.implementation();
            for (int i = 0; i < choice.order().length; i++) {
                if (read == null
                        ? unit.outputs().length > 0
                        : allocator.webs.find(node.input(choice.order()[i])) == read) {
                    least = Math.min(
                            least,
                            read == null
                                    ? network.hops()[unit.outputs()[0]][file]
                                    : network.hops()[file][unit.inputs()[i]]);
                }
            }
        }
        return least == Network.UNREACHABLE ? 0 : least - 1;
    }

    private void take(Candidate candidate, int register) {
        for (Superblock superblock : candidate.superblocks) {
            if (allocator.survives(register, superblock)) {
                allocator.taken[register].set(superblock.id);
                allocator.entering[superblock.id]++;
            }
        }
        candidate.passes.forEach(superblock -> allocator.passing[superblock.id]++);
        allocator.parts.add(new WebPart(candidate.web, scope, candidate.ids, candidate.fileCosts, register));
        allocator.written[register].or(candidate.writtenIn);
        candidate.readers.forEach(reader -> fileLoad[network.bankOf()[register]] += reader.block().frequency);
        if (allocator.isCalleeSaved(register)) {
            allocator.opened.add(register);
        }
    }
}
