package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.Label;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Target;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the {@link AllocationChecker} shares among a function's superblocks: its terms, frame and convention. */
final class FunctionFacts {
    final Hardware hardware;
    final FunctionPlan plan;
    final MirFunction mir;
    final Convention convention;
    final Algebra algebra;
    final Terms terms;
    final Frame frame;
    final MachineOp loadWord;
    final MachineOp storeWord;

    /** The offsets of the word slots that carry values from one superblock to another. */
    final Set<Long> homeSlots = new HashSet<>();

    private final Map<Block, Superblock> byHead = new HashMap<>();
    private final Map<Label, Block> labelled = new HashMap<>();

    /** {@code superblocks} are those that have code. */
    FunctionFacts(Hardware hardware, FunctionPlan plan, List<Superblock> superblocks) {
        this.hardware = hardware;
        this.plan = plan;
        Target target = hardware.target;
        mir = plan.allocation.superblocks().function;
        convention = target.convention();
        algebra = new Algebra(hardware, plan.addresses);
        terms = algebra.terms;
        frame = new Frame(plan, algebra, onEntry(convention.stackPointer()));
        Access word = Access.plain(target.wordBytes(), target.wordBytes(), target.space(0), Access.Origin.UNKNOWN);
        loadWord = requireNonNull(plan.machine.load(word));
        storeWord = requireNonNull(plan.machine.store(word));
        for (Superblock superblock : superblocks) {
            byHead.put(superblock.head(), superblock);
            for (Superblock.Home home : superblock.homes.values()) {
                if (home.slot() != Superblock.Home.NONE) {
                    homeSlots.add(plan.frame().slotOffset(home.slot()));
                }
            }
        }
        for (int i = 0; i < plan.allocation.saved().size(); i++) {
            homeSlots.add(saveOffset(i));
        }
        for (Block block : mir.blocks) {
            if (block.label != null) {
                labelled.put(block.label, block);
            }
        }
    }

    Superblock superblockAt(Block head) {
        Superblock superblock = byHead.get(head);
        if (superblock == null) {
            throw new Mismatch("no superblock starts with " + head);
        }
        return superblock;
    }

    /** A label whose block is gone stands for the function's entry. */
    Superblock superblockAt(Label label) {
        return superblockAt(labelled.getOrDefault(label, mir.entry()));
    }

    /** Where one of the saved registers is kept, given its position among them. */
    long saveOffset(int index) {
        return plan.frame().slotOffset(plan.frame().saveSlot(index));
    }

    /** What the caller left in a location. */
    Term onEntry(int location) {
        return terms.of(hardware.nameOf(location), 0);
    }

    /** A word that a call returns in a register. */
    Term resultOf(Node call, int index) {
        return terms.of("Result", index, terms.of("Node", call.id));
    }

    /** The registers of a call's first arguments. The others go on the stack. */
    int[] argumentRegisters(Node node) {
        Call call = node.detail(Call.class);
        InlineAssembly assembly = call.assembly();
        int[] registers = assembly == null ? convention.arguments() : assembly.argumentRegisters();
        return Arrays.copyOf(registers, Math.min(call.fixedWords(), registers.length));
    }

    int[] resultRegisters(Call call) {
        InlineAssembly assembly = call.assembly();
        return assembly == null ? convention.results() : assembly.resultRegisters();
    }

    /** The registers that outlast a call: those that the callee's own proof, or else the convention, vouches for. */
    BitSet keptBy(Node node) {
        Call call = node.op == Op.CALL ? node.detail(Call.class) : null;
        InlineAssembly assembly = call == null ? null : call.assembly();
        boolean keepsNone = (call != null && call.returnsTwice()) || (assembly != null && !assembly.keepsCalleeSaved());
        return keepsNone ? new BitSet() : plan.allocation.keptBy(node);
    }
}
