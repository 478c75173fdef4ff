package convoy.backend.allocate;

import static convoy.backend.allocate.MinimumCut.SINK;
import static convoy.backend.allocate.MinimumCut.SOURCE;
import static convoy.backend.allocate.MinimumCut.UNCUTTABLE;
import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Block;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts the loads and stores of a web that has a register for only a part of its life where they run least often. Each
 * is a minimum cut of the control-flow graph. Loads must part the places where the register is lost from those where
 * the value is read, so a value stays in its slot from one call to the next if nothing between them reads it. Stores
 * must part the definitions from the places without a register, so what a loop does not change is stored before it.
 *
 * <p>Requires a register, or none, for every web in every loop that it is live in.
 *
 * <p>Guarantees {@link Web#unloaded} and {@link Web#stored}, the same for all targets of a computed jump.
 */
final class SpillPlacement {
    /** Of two equal cuts for stores, this picks the later, where the slot is taken for less long. */
    private static final double EARLY_STORE_PENALTY = 1e-6;

    /** The chance that a value which gives up its register is not yet in its slot. */
    private static final double STORE_SHARE = 0.5;

    /** In a block, a web is read, or else handed to a target. */
    private record Event(Block block, @Nullable Superblock target) {}

    /** The events of one value in one superblock, in order. It is either live on entry, or new to its web. */
    private record Stretch(Superblock superblock, Node value, boolean enters) {}

    private final Allocator allocator;
    private final Superblocks superblocks;
    private final boolean forSize;
    private final Map<Web, Map<Stretch, List<Event>>> lives = new LinkedHashMap<>();

    private SpillPlacement(Allocator allocator, boolean forSize) {
        this.allocator = allocator;
        this.superblocks = allocator.superblocks;
        this.forSize = forSize;
    }

    static void run(Allocator allocator, boolean forSize) {
        SpillPlacement placement = new SpillPlacement(allocator, forSize);
        placement.findSplitWebs();
        allocator.superblocks.all.forEach(placement::survey);
        placement.lives.forEach((web, life) -> {
            web.unloaded.or(placement.placeLoads(web, life));
            if (!web.isConstant()) {
                web.stored.or(placement.placeStores(web, life));
            }
        });
    }

    private void findSplitWebs() {
        for (Superblock superblock : superblocks.all) {
            for (Node value : superblock.live) {
                Web web = allocator.webs.of(value);
                if (!allocator.staysInPort(value)
                        && !hasRegister(web, superblock.id)
                        && web.registers.values().stream().anyMatch(register -> register != Superblock.Home.NONE)) {
                    lives.computeIfAbsent(web, unused -> new LinkedHashMap<>());
                }
            }
        }
    }

    private boolean hasRegister(Web web, int superblock) {
        return allocator.registerOf(web, superblocks.all.get(superblock)) != Superblock.Home.NONE;
    }

    private void survey(Superblock superblock) {
        Set<Node> entering = new HashSet<>(superblock.live);
        for (Block block : superblock.blocks) {
            block.forEachNode(node -> {
                for (int i = 0; i < node.inputs.length && node.op != Op.PHI; i++) {
                    noteRead(superblock, entering, node.input(i), block);
                }
            });
            for (Block successor : block.successors) {
                Superblock target = superblocks.of(successor);
                for (Node value : target.head() == successor ? target.live : List.<Node>of()) {
                    Node source = Superblocks.supplied(value, block, successor);
                    Web web = allocator.webs.of(value);
                    boolean continues = entering.contains(source) && allocator.webs.find(source) == web;
                    if (!continues) {
                        noteRead(superblock, entering, source, block);
                    }
                    note(web, new Stretch(superblock, source, continues), new Event(block, target));
                }
            }
        }
    }

    private void noteRead(Superblock superblock, Set<Node> entering, Node value, Block block) {
        if (entering.contains(value)) {
            note(allocator.webs.of(value), new Stretch(superblock, value, true), new Event(block, null));
        }
    }

    private void note(Web web, Stretch stretch, Event event) {
        Map<Stretch, List<Event>> life = lives.get(web);
        if (life != null) {
            life.computeIfAbsent(stretch, unused -> new ArrayList<>()).add(event);
        }
    }

    private double weight(Block block) {
        return forSize ? 1 : block.frequency;
    }

    /** On the sink's side, the value is in its register. Returns the superblocks on the other. */
    private BitSet placeLoads(Web web, Map<Stretch, List<Event>> life) {
        MinimumCut cut = new MinimumCut();
        Map<Integer, Integer> entries = entries(web, cut, SOURCE);
        // Giving up the register may take a store, but never more of them than there are definitions.
        double definitions = 0;
        for (Map.Entry<Stretch, List<Event>> each : life.entrySet()) {
            definitions += each.getKey().enters || web.isConstant()
                    ? 0
                    : weight(each.getValue().get(0).block);
        }
        for (Map.Entry<Stretch, List<Event>> each : life.entrySet()) {
            Stretch stretch = each.getKey();
            int state = stretch.enters ? requireNonNull(entries.get(stretch.superblock.id)) : SINK;
            for (Event event : each.getValue()) {
                int next = event.target == null ? SINK : cut.addNode();
                cut.add(state, next, weight(event.block));
                if (event.target != null) {
                    int entry = requireNonNull(entries.get(event.target.id));
                    cut.add(next, entry, UNCUTTABLE);
                    cut.add(next, state, UNCUTTABLE);
                    double taken = forSize ? 1 : event.block.frequency * event.block.chanceOf(event.target.head());
                    if (entry != SOURCE) {
                        cut.add(entry, next, Math.min(definitions, STORE_SHARE * taken));
                    }
                }
                state = next;
            }
        }
        return select(entries, cut.sourceSide(), true);
    }

    /** On the sink's side, the value is in its slot. Returns the superblocks on that side. */
    private BitSet placeStores(Web web, Map<Stretch, List<Event>> life) {
        MinimumCut cut = new MinimumCut();
        Map<Integer, Integer> entries = entries(web, cut, SINK);
        life.forEach((stretch, events) -> {
            int state = stretch.enters ? requireNonNull(entries.get(stretch.superblock.id)) : SOURCE;
            for (Event event : events) {
                if (event.target != null) {
                    // A store for a side exit comes before the branch, so it serves the later exits too.
                    int next = cut.addNode();
                    cut.add(state, next, weight(event.block));
                    int entry = requireNonNull(entries.get(event.target.id));
                    cut.add(next, entry, UNCUTTABLE);
                    cut.add(SOURCE, next, EARLY_STORE_PENALTY * weight(event.block));
                    state = next;
                }
            }
        });
        return select(entries, cut.sourceSide(), false);
    }

    /** A node for the entry of each of a web's superblocks. Those where it has no register share the given one. */
    private Map<Integer, Integer> entries(Web web, MinimumCut cut, int withoutRegister) {
        Map<Integer, Integer> entries = new HashMap<>();
        Map<Block, Integer> landings = new HashMap<>();
        web.superblocks.stream().forEach(id -> {
            Block from = superblocks.all.get(id).head().predecessors.get(0);
            entries.put(
                    id,
                    !hasRegister(web, id)
                            ? withoutRegister
                            : from.end.op == Op.JUMP_TO
                                    ? landings.computeIfAbsent(from, unused -> cut.addNode())
                                    : cut.addNode());
        });
        return entries;
    }

    private static BitSet select(Map<Integer, Integer> entries, BitSet sourceSide, boolean wanted) {
        BitSet selected = new BitSet();
        entries.forEach((id, node) -> selected.set(id, sourceSide.get(node) == wanted));
        return selected;
    }
}
