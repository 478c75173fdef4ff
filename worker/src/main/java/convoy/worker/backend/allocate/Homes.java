package convoy.worker.backend.allocate;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the variables' registers into each region's homes, and gives out stack slots. */
final class Homes {
    /** On an edge at least this likely, a few copies are done before the branch rather than in a block of their own. */
    private static final double WORTH_HOISTING = 0.2;

    private static final int MAX_HOISTED_COPIES = 3;

    private final Allocator allocator;
    private final Regions regions;
    private final List<Set<Node>> stored = new ArrayList<>();

    Homes(Allocator allocator) {
        this.allocator = allocator;
        this.regions = allocator.regions;
    }

    /** Returns the number of slots. */
    int assign(boolean shareSlots) {
        findStoredValues();
        List<BitSet> slots = new ArrayList<>();
        for (Region region : regions.all) {
            for (Node value : region.live) {
                Variable variable = allocator.variables.of(value);
                boolean inSlot = stored.get(region.id).contains(value);
                if (inSlot && variable.slot == Region.Home.NONE) {
                    variable.slot = takeSlot(slots, variable, shareSlots);
                }
                region.homes.put(
                        value, new Region.Home(register(value, region), inSlot ? variable.slot : Region.Home.NONE));
            }
        }
        for (Region region : regions.all) {
            if (isUnnecessary(region)) {
                regions.bypass(region);
            }
        }
        return slots.size();
    }

    private int register(Node value, Region region) {
        if (allocator.staysInPort(value)) {
            return allocator.convention.returnAddress();
        }
        int register = requireNonNull(allocator.variables.of(value).registers.get(region.scope));
        return register != Region.Home.NONE && allocator.survives(register, region) ? register : Region.Home.NONE;
    }

    /** A value in a register is also in its slot if it is there on every way in, which saves storing it again. */
    private void findStoredValues() {
        for (Region region : regions.all) {
            Set<Node> values = new HashSet<>();
            for (Node value : region.live) {
                Variable variable = allocator.variables.of(value);
                if (!variable.isConstant() && !allocator.staysInPort(value)) {
                    values.add(value);
                }
            }
            stored.add(values);
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Region region : regions.all) {
                changed |= stored.get(region.id)
                        .removeIf(
                                value -> register(value, region) != Region.Home.NONE && !arrivesStored(value, region));
            }
        }
    }

    private boolean arrivesStored(Node value, Region region) {
        for (Block from : region.head().predecessors) {
            Node source = Regions.supplied(value, from, region.head());
            if (!stored.get(regions.of(from).id).contains(source)
                    || allocator.variables.find(source) != allocator.variables.of(value)) {
                return false;
            }
        }
        return true;
    }

    private static int takeSlot(List<BitSet> slots, Variable variable, boolean share) {
        int slot = 0;
        while (slot < slots.size() && (!share || slots.get(slot).intersects(variable.regions))) {
            slot++;
        }
        if (slot == slots.size()) {
            slots.add(new BitSet());
        }
        slots.get(slot).or(variable.regions);
        return slot;
    }

    /** Whether a block on an edge has so little to do that the branch can go straight to its target. */
    private boolean isUnnecessary(Region region) {
        Block block = region.head();
        if (region.blocks.size() > 1 || !Regions.isEdgeBlock(block) || block.predecessors.size() != 1) {
            return false;
        }
        Block from = block.predecessors.get(0);
        Block to = block.successors.get(0);
        if (from.end.op != Op.BRANCH || from.successors.contains(to) || to == block) {
            return false;
        }
        Region source = regions.of(from);
        Set<Integer> busy = new HashSet<>();
        for (Block other : from.successors) {
            if (other != block) {
                regions.of(other).homes.values().forEach(home -> busy.add(home.register()));
            }
        }
        int copies = 0;
        for (Map.Entry<Node, Region.Home> wanted : regions.of(to).homes.entrySet()) {
            Node value = Regions.supplied(wanted.getKey(), block, to);
            Region.Home there = wanted.getValue();
            Region.Home here = region.homes.getOrDefault(value, new Region.Home(Region.Home.NONE, Region.Home.NONE));
            boolean computedJustNow = value.block != null
                    && regions.of(value.block) == source
                    && value.op != Op.PHI
                    && value.op != Op.HOLD;
            boolean constant = value.block == null || value.op == Op.HOLD;
            boolean moves = there.register() != Region.Home.NONE && there.register() != here.register();
            if ((there.slot() != Region.Home.NONE && there.slot() != here.slot())
                    || (moves && here.register() == Region.Home.NONE && !constant)
                    || (moves && busy.contains(there.register()))) {
                return false;
            }
            copies += moves && !computedJustNow ? 1 : 0;
        }
        return copies <= (from.chanceOf(block) >= WORTH_HOISTING ? MAX_HOISTED_COPIES : 0);
    }
}
