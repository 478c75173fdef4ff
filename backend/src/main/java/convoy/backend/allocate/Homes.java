package convoy.backend.allocate;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns the webs' registers into each superblock's homes, and colours the stack slots. A value stays in its slot as
 * well as its register for as long as that is true on every path, which a fixed point finds, so that it is stored once
 * and not at every spill. Blocks on edges that turn out to have little to copy are removed.
 *
 * <p>Requires a register, or none, for every web in every loop that it is live in.
 *
 * <p>Guarantees a home for every live value, and that webs which share a slot are never live into the same superblock.
 */
final class Homes {
    /** On an edge at least this likely, a few copies are done before the branch rather than in a block of their own. */
    private static final double WORTH_HOISTING = 0.2;

    /** About as many copies as hide in a branch's delay slots. */
    private static final int MAX_HOISTED_COPIES = 3;

    private final Allocator allocator;
    private final Superblocks superblocks;
    private final List<Set<Node>> stored = new ArrayList<>();

    Homes(Allocator allocator) {
        this.allocator = allocator;
        this.superblocks = allocator.superblocks;
    }

    /** Returns the number of slots. */
    int assign(boolean shareSlots) {
        findStoredValues();
        List<BitSet> slots = new ArrayList<>();
        // The first slots have the shortest offsets, and the very first may need no addition.
        Map<Web, Double> traffic = new LinkedHashMap<>();
        for (Superblock superblock : superblocks.all) {
            for (Node value : superblock.live) {
                Web web = allocator.webs.of(value);
                if (stored.get(superblock.id).contains(value)) {
                    boolean loaded = register(value, superblock) == Superblock.Home.NONE
                            && (superblock.precedingCall() != null
                                    || allocator
                                            .usage
                                            .get(superblock.id)
                                            .readers
                                            .containsKey(web));
                    traffic.merge(web, loaded ? superblock.frequency() : 0, Double::sum);
                }
            }
        }
        traffic.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .forEachOrdered(each -> each.getKey().slot = takeSlot(slots, each.getKey(), shareSlots));
        for (Superblock superblock : superblocks.all) {
            for (Node value : superblock.live) {
                Web web = allocator.webs.of(value);
                boolean inSlot = stored.get(superblock.id).contains(value);
                superblock.homes.put(
                        value,
                        new Superblock.Home(register(value, superblock), inSlot ? web.slot : Superblock.Home.NONE));
            }
        }
        for (Superblock superblock : superblocks.all) {
            if (isUnnecessary(superblock)) {
                superblocks.bypass(superblock);
            }
        }
        return slots.size();
    }

    private int register(Node value, Superblock superblock) {
        if (allocator.staysInPort(value)) {
            return allocator.convention.returnAddress();
        }
        return allocator.registerOf(allocator.webs.of(value), superblock);
    }

    /** A value in a register is also in its slot if it is there on every way in, which saves storing it again. */
    private void findStoredValues() {
        for (Superblock superblock : superblocks.all) {
            Set<Node> values = new HashSet<>();
            for (Node value : superblock.live) {
                Web web = allocator.webs.of(value);
                if (!web.isConstant() && !allocator.staysInPort(value)) {
                    values.add(value);
                }
            }
            stored.add(values);
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Superblock superblock : superblocks.all) {
                changed |= stored.get(superblock.id)
                        .removeIf(value -> register(value, superblock) != Superblock.Home.NONE
                                && !allocator.webs.of(value).stored.get(superblock.id)
                                && !arrivesStored(value, superblock));
            }
        }
    }

    private boolean arrivesStored(Node value, Superblock superblock) {
        for (Block from : superblock.head().predecessors) {
            Node source = Superblocks.supplied(value, from, superblock.head());
            if (!stored.get(superblocks.of(from).id).contains(source)
                    || allocator.webs.find(source) != allocator.webs.of(value)) {
                return false;
            }
        }
        return true;
    }

    private static int takeSlot(List<BitSet> slots, Web web, boolean share) {
        int slot = 0;
        while (slot < slots.size() && (!share || slots.get(slot).intersects(web.superblocks))) {
            slot++;
        }
        if (slot == slots.size()) {
            slots.add(new BitSet());
        }
        slots.get(slot).or(web.superblocks);
        return slot;
    }

    /** Whether a block on an edge has so little to do that the branch can go straight to its target. */
    private boolean isUnnecessary(Superblock superblock) {
        Block block = superblock.head();
        if (superblock.blocks.size() > 1 || !Superblocks.isEdgeBlock(block) || block.predecessors.size() != 1) {
            return false;
        }
        Block from = block.predecessors.get(0);
        Block to = block.successors.get(0);
        // The jump into a hardware loop carries the count and starts the loop, which a branch cannot do.
        if (from.end.op != Op.BRANCH || from.successors.contains(to) || to == block || to.counted) {
            return false;
        }
        if (superblock.beforeSaves && !superblocks.of(to).beforeSaves && !allocator.opened.isEmpty()) {
            return false;
        }
        Superblock source = superblocks.of(from);
        Set<Integer> busy = new HashSet<>();
        for (Block other : from.successors) {
            if (other != block) {
                superblocks.of(other).homes.values().forEach(home -> busy.add(home.register()));
            }
        }
        int copies = 0;
        for (Map.Entry<Node, Superblock.Home> wanted : superblocks.of(to).homes.entrySet()) {
            Node value = Superblocks.supplied(wanted.getKey(), block, to);
            Superblock.Home there = wanted.getValue();
            Superblock.Home here = superblock.homes.getOrDefault(
                    value, new Superblock.Home(Superblock.Home.NONE, Superblock.Home.NONE));
            boolean computedJustNow = value.block != null
                    && superblocks.of(value.block) == source
                    && value.op != Op.PHI
                    && value.op != Op.HOLD;
            boolean constant = value.block == null || value.op == Op.HOLD;
            boolean moves = there.register() != Superblock.Home.NONE && there.register() != here.register();
            if ((there.slot() != Superblock.Home.NONE && there.slot() != here.slot())
                    || (moves && here.register() == Superblock.Home.NONE && !constant)
                    || (moves && busy.contains(there.register()))) {
                return false;
            }
            copies += moves && !computedJustNow ? 1 : 0;
        }
        return copies <= (from.chanceOf(block) >= WORTH_HOISTING ? MAX_HOISTED_COPIES : 0);
    }
}
