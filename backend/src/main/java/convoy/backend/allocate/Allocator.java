package convoy.backend.allocate;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Global register allocation, by priority and loop by loop. It decides only where each value is at the entry of each
 * superblock; the spiller and the scheduler see to what happens inside one. Loops are taken hottest first, so an inner
 * loop chooses freely and the code around it pays for the copies. A web keeps one place throughout a loop's own
 * superblocks, and may change places on the way in or out, which is how live ranges are split.
 *
 * <p>Requires legal MIR in SSA form, cut into superblocks, with block frequencies.
 *
 * <p>Guarantees that every value which is live into a superblock has a register there, a stack slot or both, unless it
 * is a constant that can be rematerialized. No two values share a place, none is in a register that the preceding call
 * changes, and enough registers stay free for a jump's operands.
 */
public final class Allocator {
    /** What a load or a store costs, in moves. */
    static final double MEMORY_COST = 3;

    /** Registers beyond a hot superblock's bare need that let the scheduler overlap its operations. */
    private static final int SCHEDULING_ROOM = 6;

    /** What it costs to use another callee-saved register: a store on entry and a load on return. */
    static final double SAVING_COST = 2 * MEMORY_COST;

    /** A superblock can use a spare register for about every so many nodes; a short one has nothing to overlap. */
    private static final int NODES_PER_SPARE_REGISTER = 4;

    /** A superblock that runs in nearly every call would pay more for spilling than the function pays for saving. */
    private static final double NEARLY_ALWAYS = 0.9;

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
    final boolean mustSave;
    final int capacity;
    private final int exitOperands;
    private final boolean hasCalls;
    private final boolean returnsTwice;
    private final Map<Loop, List<Superblock>> scopes = new LinkedHashMap<>();

    /**
     * @param exitOperands how many registers a jump may need besides those of its target
     * @param mustSave whether anyone relies on the callee-saved registers after the function
     */
    private Allocator(Superblocks superblocks, InstructionInfo machine, int exitOperands, boolean mustSave) {
        this.superblocks = superblocks;
        this.machine = machine;
        this.exitOperands = exitOperands;
        this.mustSave = mustSave;
        convention = machine.target.convention();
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
        if (!mustSave || calls.stream().anyMatch(Allocator::changesEveryRegister)) {
            Arrays.stream(convention.calleeSaved()).forEach(opened::add);
        }
        for (Superblock superblock : superblocks.all) {
            usage.add(new SuperblockUsage(superblock, superblocks, webs));
            scopes.computeIfAbsent(superblock.scope, unused -> new ArrayList<>())
                    .add(superblock);
        }
    }

    public static Allocation allocate(
            Superblocks superblocks, InstructionInfo machine, int exitOperands, boolean mustSave, boolean forSize) {
        Allocator allocator = new Allocator(superblocks, machine, exitOperands, mustSave);
        allocator.collectHints();
        List<Loop> order = new ArrayList<>(allocator.scopes.keySet());
        order.sort(Comparator.comparingDouble(loop -> -loop.header.frequency));
        order.forEach(scope -> new ScopeAllocator(allocator, scope, requireNonNull(allocator.scopes.get(scope))).run());
        int slots = new Homes(allocator).assign(!allocator.returnsTwice);
        allocator.openForTemporaries(forSize);
        List<Integer> usable = new ArrayList<>(
                Arrays.stream(allocator.convention.callerSaved()).boxed().toList());
        usable.addAll(allocator.opened);
        return new Allocation(superblocks, mustSave ? List.copyOf(allocator.opened) : List.of(), usable, slots);
    }

    private int pointers() {
        return superblocks.function.growsStack ? 2 : 1;
    }

    /** How many webs may be in registers at a superblock's entry. */
    int entryCapacity() {
        return capacity - exitOperands;
    }

    static boolean changesEveryRegister(Call call) {
        return call.returnsTwice()
                || (call.assembly() != null && !call.assembly().keepsCalleeSaved());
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
        Node call = superblock.precedingCall();
        return call == null || (isCalleeSaved(register) && !changesEveryRegister(call.detail(Call.class)));
    }

    private void collectHints() {
        superblocks.function.forEachNode(node -> {
            switch (node.op) {
                case PARAMETER -> hint(node, convention.arguments(), (int) node.number, node);
                case RESULT ->
                    hint(
                            node,
                            node.input(0).op == Op.CALL ? convention.results() : new int[0],
                            (int) node.number,
                            node);
                case CALL, RETURN, TAIL_CALL -> {
                    int first = node.op == Op.TAIL_CALL ? 2 : 1;
                    for (int i = first; i < node.inputs.length; i++) {
                        hint(node.input(i), convention.arguments(), i - first, node);
                    }
                }
                default -> {}
            }
        });
    }

    private void hint(Node value, int[] registers, int index, Node place) {
        Web web = webs.find(value);
        if (web != null && index < registers.length) {
            web.hints.merge(registers[index], place.block().frequency, Double::sum);
        }
    }

    /** Takes further callee-saved registers where the values inside a superblock need them. */
    private void openForTemporaries(boolean forSize) {
        int needed = 0;
        for (Superblock superblock : superblocks.all) {
            int wanted = passing[superblock.id] + usage.get(superblock.id).pressure;
            boolean hot = superblock.frequency() > SAVING_COST && !forSize;
            int size = superblock.blocks.stream()
                    .mapToInt(block -> block.nodes.size())
                    .sum();
            needed = Math.max(needed, entering[superblock.id] + exitOperands);
            needed = Math.max(
                    needed,
                    hot
                            ? wanted + Math.min(SCHEDULING_ROOM, size / NODES_PER_SPARE_REGISTER)
                            : superblock.frequency() > NEARLY_ALWAYS ? wanted - 1 : 0);
            for (Block block : superblock.blocks) {
                for (Node node : block.nodes) {
                    needed = Math.max(
                            needed,
                            node.op == Op.MACHINE
                                    ? Math.max(
                                            node.inputs.length,
                                            node.detail(MachineOp.class).outputs())
                                    : 0);
                }
            }
        }
        for (int register : convention.calleeSaved()) {
            if (capacity - convention.calleeSaved().length + opened.size() < needed) {
                opened.add(register);
            }
        }
    }
}
