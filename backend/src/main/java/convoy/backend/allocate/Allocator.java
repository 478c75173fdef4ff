package convoy.backend.allocate;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Global register allocation, by priority and loop by loop. It decides only where each value is at the entry of each
 * superblock; the spiller and the scheduler see to what happens inside one. Loops are taken hottest first, so an inner
 * loop chooses freely and the code around it pays for the copies. A web keeps one place throughout a loop's own
 * superblocks, and may change places on the way in or out, which is how live ranges are split. {@link Recoloring} and
 * {@link SpillPlacement} then make those changes cheap, and the {@link CallGraph} says what each call leaves alone.
 *
 * <p>Requires legal MIR in SSA form, cut into superblocks, with block frequencies.
 *
 * <p>Guarantees that every value which is live into a superblock has a register there, a stack slot or both, unless it
 * is a constant that can be rematerialized. No two values share a place, none is in a register that the preceding call
 * changes, and enough registers stay free for a jump's operands.
 */
public final class Allocator {
    /** What a load or a store costs, in moves: two for the address, two for the access, and a little for waiting. */
    static final double MEMORY_COST = 4.5;

    /** A superblock that runs more often than this in each call gains enough from more registers to pay for them. */
    private static final double HOT = 6;

    /** Registers beyond a hot superblock's bare need that let the scheduler overlap its operations. */
    private static final int SCHEDULING_ROOM = 6;

    /** What it costs to use another callee-saved register: a store on entry and a load on return. */
    private static final double SAVING_COST = 2 * MEMORY_COST;

    /** Likewise if the function need not save it. Its callers lose the register, but most have others. */
    private static final double CLOBBERING_COST = SAVING_COST / 4;

    /** A superblock can use a spare register for about every so many nodes; a short one has nothing to overlap. */
    private static final int NODES_PER_SPARE_REGISTER = 4;

    /** A superblock that runs in nearly every call would pay more for spilling than the function pays for saving. */
    private static final double NEARLY_ALWAYS = 0.9;

    /** The most registers that one of the usual machine instructions reads. */
    private static final int SELECT_OPERANDS = 3;

    /** The steps that can be left out. */
    public enum Refinement {
        RECOLOR,
        PLACE_SPILLS
    }

    final Superblocks superblocks;
    final InstructionInfo machine;
    final WebCoalescer webs;
    final List<SuperblockUsage> usage = new ArrayList<>();
    final Convention convention;

    /** For each register, the superblocks at whose entry it is taken. */
    final BitSet[] taken;

    /** For each register, the superblocks in which it receives a value for a later superblock. */
    final BitSet[] written;

    final int[] entering;
    final int[] passing;
    final Set<Integer> opened = new TreeSet<>();
    final List<WebPart> parts = new ArrayList<>();
    final int capacity;

    /** What it costs to use another callee-saved register. */
    final double openingCost;

    private final int exitOperands;
    private final Map<Node, BitSet> keptByCalls = new LinkedHashMap<>();

    /** By superblock, the registers that outlast the call which returns to it, or are free before the saves. */
    private final @Nullable BitSet[] keptOnEntry;

    /** The callee-saved registers that are open whether or not a web takes them. */
    private final Set<Integer> alwaysOpen;

    private final boolean hasCalls;
    private final boolean returnsTwice;
    private final Map<Loop, List<Superblock>> scopes = new LinkedHashMap<>();

    /**
     * @param exitOperands how many registers a jump may need besides those of its target
     */
    private Allocator(Superblocks superblocks, InstructionInfo machine, CallGraph callGraph, int exitOperands) {
        this.superblocks = superblocks;
        this.machine = machine;
        this.exitOperands = exitOperands;
        convention = machine.target.convention();
        superblocks.function.forEachNode(node -> {
            if (node.op == Op.CALL || node.op == Op.TAIL_CALL) {
                keptByCalls.put(node, callGraph.keptBy(node));
            }
        });
        BitSet callerSaved = new BitSet();
        Arrays.stream(convention.callerSaved()).forEach(callerSaved::set);
        keptOnEntry = superblocks.all.stream()
                .map(superblock -> superblock.beforeSaves ? callerSaved : keptByCalls.get(superblock.precedingCall()))
                .toArray(BitSet[]::new);
        openingCost = callGraph.mustSave(superblocks.function) ? SAVING_COST : CLOBBERING_COST;
        List<Call> calls = superblocks.all.stream()
                .map(Superblock::precedingCall)
                .filter(Objects::nonNull)
                .map(call -> call.detail(Call.class))
                .toList();
        hasCalls = !calls.isEmpty();
        returnsTwice = calls.stream().anyMatch(Call::returnsTwice);
        webs = new WebCoalescer(superblocks, !returnsTwice);
        taken = Stream.generate(BitSet::new)
                .limit(machine.target.network().locationCount())
                .toArray(BitSet[]::new);
        written = Stream.generate(BitSet::new).limit(taken.length).toArray(BitSet[]::new);
        entering = new int[superblocks.all.size()];
        passing = new int[superblocks.all.size()];
        capacity = convention.limit() - pointers();
        if (superblocks.function.growsStack) {
            opened.add(convention.framePointer());
            taken[convention.framePointer()].set(0, superblocks.all.size());
        }
        for (int register : convention.calleeSaved()) {
            if (!CallGraph.returns(superblocks.function) || !outlastsCalls(register)) {
                opened.add(register);
            }
        }
        alwaysOpen = Set.copyOf(opened);
        for (Superblock superblock : superblocks.all) {
            usage.add(new SuperblockUsage(superblock, superblocks, webs));
            scopes.computeIfAbsent(superblock.scope, unused -> new ArrayList<>())
                    .add(superblock);
        }
    }

    /** Allocates a function, and tells the call graph which registers it keeps. */
    public static Allocation allocate(
            Superblocks superblocks,
            InstructionInfo machine,
            CallGraph callGraph,
            int exitOperands,
            boolean forSize,
            Set<Refinement> refinements) {
        Allocator allocator = new Allocator(superblocks, machine, callGraph, exitOperands);
        allocator.collectHints();
        List<Loop> order = new ArrayList<>(allocator.scopes.keySet());
        order.sort(Comparator.comparingDouble(loop -> -loop.header.frequency));
        order.forEach(scope -> new ScopeAllocator(allocator, scope, requireNonNull(allocator.scopes.get(scope))).run());
        if (refinements.contains(Refinement.RECOLOR)) {
            Recoloring.run(allocator);
        }
        if (refinements.contains(Refinement.PLACE_SPILLS) && !allocator.returnsTwice) {
            SpillPlacement.run(allocator, forSize);
        }
        int slots = new Homes(allocator).assign(!allocator.returnsTwice);
        return allocator.finish(callGraph, slots, forSize);
    }

    private Allocation finish(CallGraph callGraph, int slots, boolean forSize) {
        MirFunction function = superblocks.function;
        Set<Integer> homes = new HashSet<>();
        superblocks.all.forEach(superblock -> superblock.homes.values().forEach(home -> homes.add(home.register())));
        opened.removeIf(register -> !homes.contains(register) && !alwaysOpen.contains(register));
        openForTemporaries(forSize);

        boolean modest = callGraph.hasInformedCallers(function) && opened.isEmpty();
        List<Integer> usable = takeCallerSaved(homes, modest ? modestNeed() : Integer.MAX_VALUE);
        usable.addAll(opened);

        List<Integer> saved = callGraph.mustSave(function) ? List.copyOf(opened) : List.of();
        BitSet kept = new BitSet();
        IntStream.concat(Arrays.stream(convention.callerSaved()), Arrays.stream(convention.calleeSaved()))
                .forEach(kept::set);
        usable.forEach(kept::clear);
        saved.forEach(kept::set);
        callGraph.publish(function, kept);
        return new Allocation(superblocks, saved, usable, slots, kept, keptByCalls);
    }

    /** The caller-saved registers that the function changes in any case, and the first others up to a count. */
    private List<Integer> takeCallerSaved(Set<Integer> homes, int count) {
        Set<Integer> bound = new HashSet<>(homes);
        superblocks.function.forEachNode(node -> {
            bound.add(arrivalRegister(node));
            forEachPassed(node, (value, register) -> bound.add(register));
        });
        List<Integer> all = Arrays.stream(convention.callerSaved()).boxed().toList();
        Set<Integer> chosen = new HashSet<>(all);
        chosen.removeIf(register -> !bound.contains(register) && outlastsCalls(register));
        for (int i = 0; i < all.size() && chosen.size() < count; i++) {
            chosen.add(all.get(i));
        }
        return new ArrayList<>(all.stream().filter(chosen::contains).toList());
    }

    /** How many registers are enough for a function that leaves the others to its callers. */
    private int modestNeed() {
        int needed = SELECT_OPERANDS;
        for (Superblock superblock : superblocks.all) {
            if (superblock.frequency() > HOT || superblock.tail().end.op == Op.LONG_JUMP) {
                return Integer.MAX_VALUE;
            }
            needed = Math.max(needed, bareNeed(superblock) + size(superblock) / NODES_PER_SPARE_REGISTER);
            needed = Math.max(needed, leastNeed(superblock));
        }
        // A call may need two besides its arguments, and values that cross between files take one in each.
        return Math.max(needed, keptByCalls.isEmpty() ? 0 : convention.arguments().length + 2)
                + machine.target.network().files().length;
    }

    private boolean outlastsCalls(int register) {
        return keptByCalls.values().stream().allMatch(kept -> kept.get(register));
    }

    private int pointers() {
        return superblocks.function.growsStack ? 2 : 1;
    }

    /** How many webs may be in registers at a superblock's entry. */
    int entryCapacity() {
        return capacity - exitOperands;
    }

    /** In a function that calls nothing, the return address stays in its port. */
    boolean staysInPort(Node value) {
        return value.op == Op.RETURN_ADDRESS && !hasCalls;
    }

    boolean isCalleeSaved(int register) {
        for (int each : convention.calleeSaved()) {
            if (each == register) {
                return true;
            }
        }
        return false;
    }

    /** Whether a value in the register on the way into a superblock is still there when the superblock starts. */
    boolean survives(int register, Superblock superblock) {
        BitSet kept = keptOnEntry[superblock.id];
        return kept == null || kept.get(register);
    }

    /** Where a web is on entry to a superblock that it is live into, or {@link Superblock.Home#NONE}. */
    int registerOf(Web web, Superblock superblock) {
        int register = requireNonNull(web.registers.get(superblock.scope));
        return register != Superblock.Home.NONE && survives(register, superblock) && !web.unloaded.get(superblock.id)
                ? register
                : Superblock.Home.NONE;
    }

    /** The register in which the convention delivers a parameter or a call's result, or -1. */
    int arrivalRegister(Node value) {
        int[] registers = value.op == Op.PARAMETER
                ? convention.arguments()
                : value.op == Op.RESULT && value.input(0).op == Op.CALL ? convention.results() : new int[0];
        return registers.length > 0 && value.number < registers.length ? registers[(int) value.number] : -1;
    }

    /** Visits each value that a call or a return passes in a register. */
    void forEachPassed(Node node, BiConsumer<Node, Integer> action) {
        if (node.op == Op.CALL || node.op == Op.RETURN || node.op == Op.TAIL_CALL) {
            int first = node.op == Op.TAIL_CALL ? 2 : 1;
            for (int i = first; i < node.inputs.length && i - first < convention.arguments().length; i++) {
                action.accept(node.input(i), convention.arguments()[i - first]);
            }
        }
    }

    private void collectHints() {
        superblocks.function.forEachNode(node -> {
            hint(node, arrivalRegister(node), node);
            forEachPassed(node, (value, register) -> hint(value, register, node));
        });
    }

    private void hint(Node value, int register, Node place) {
        Web web = webs.find(value);
        if (web != null && register >= 0) {
            web.hints.merge(register, place.block().frequency, Double::sum);
        }
    }

    private static int size(Superblock superblock) {
        return superblock.blocks.stream().mapToInt(block -> block.nodes.size()).sum();
    }

    /** The registers with which a superblock needs no spills. */
    private int bareNeed(Superblock superblock) {
        return passing[superblock.id] + usage.get(superblock.id).pressure;
    }

    /** The registers without which it cannot be scheduled at all. */
    private int leastNeed(Superblock superblock) {
        int needed = entering[superblock.id] + exitOperands;
        for (Block block : superblock.blocks) {
            for (Node node : block.nodes) {
                if (node.op == Op.MACHINE) {
                    needed = Math.max(
                            needed,
                            Math.max(
                                    node.inputs.length,
                                    node.detail(MachineOp.class).outputs()));
                }
            }
        }
        return needed;
    }

    /** Takes further callee-saved registers where the values inside a superblock need them. */
    private void openForTemporaries(boolean forSize) {
        int needed = 0;
        for (Superblock superblock : superblocks.all) {
            int wanted = bareNeed(superblock);
            boolean hot = superblock.frequency() > HOT && !forSize;
            needed = Math.max(needed, leastNeed(superblock));
            needed = Math.max(
                    needed,
                    hot
                            ? wanted + Math.min(SCHEDULING_ROOM, size(superblock) / NODES_PER_SPARE_REGISTER)
                            : superblock.frequency() > NEARLY_ALWAYS ? wanted - 1 : 0);
        }
        for (int register : convention.calleeSaved()) {
            if (capacity - convention.calleeSaved().length + opened.size() < needed) {
                opened.add(register);
            }
        }
    }
}
