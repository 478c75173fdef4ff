package convoy.backend.verify;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Proves that the spilled sequences of a function do what its MIR does, by induction over the edges between
 * superblocks.
 *
 * <p>A superblock's homes are a claim about where values are on entry. Each superblock is run once from its own claim,
 * and each of its exits must establish the claim of every superblock that it can lead to. The function's entry claims
 * only the calling convention. So no fixed point is needed, and liveness is not trusted: a value without a home is
 * simply unknown to whatever reads it.
 *
 * <p>It requires one sequence for each superblock that can be reached. It guarantees that on every path each operation,
 * call, return and phi reads the value that the MIR says, and that the caller gets its stack back, and the
 * registers that the function claims to keep.
 */
final class AllocationChecker {
    private final FunctionFacts function;
    private final List<Sequence> sequences;

    AllocationChecker(Hardware hardware, List<Sequence> sequences) {
        this.sequences = sequences;
        function = new FunctionFacts(
                hardware,
                sequences.get(0).dependences().plan,
                sequences.stream().map(AllocationChecker::superblockOf).toList());
    }

    private static Superblock superblockOf(Sequence sequence) {
        return sequence.dependences().superblock;
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        BitSet kept = untouchedRegisters();
        for (Sequence sequence : sequences) {
            try {
                new SuperblockProof(function, sequence, kept).run();
            } catch (Mismatch fault) {
                problems.add("in " + superblockOf(sequence) + ": " + fault.getMessage());
            }
        }
        checkDroppedBlocks(problems);
        checkSecondReturns(problems);
        return problems;
    }

    /** Of the registers that the function claims to keep, those that nothing writes, and that so need no saving. */
    private BitSet untouchedRegisters() {
        FunctionPlan plan = function.plan;
        BitSet kept = (BitSet) plan.allocation.kept().clone();
        plan.allocation.usable().forEach(kept::clear);
        for (Sequence sequence : sequences) {
            Block tail = superblockOf(sequence).tail();
            Node call = Superblock.callEnding(tail);
            if (call != null) {
                kept.and(function.keptBy(call));
            }
            for (MachineInstr instr : sequence.instrs()) {
                if (instr.kind == MachineInstr.Kind.ASSIGN) {
                    kept.clear(instr.register);
                } else if (instr.exit != null && !(instr.exit.last() && tail.end.op == Op.LONG_JUMP)) {
                    instr.demands.forEach(demand -> kept.clear(demand.place()));
                }
            }
        }
        return kept;
    }

    /** The allocator takes blocks off edges, which is the only change that it may make to the MIR. */
    private void checkDroppedBlocks(List<String> problems) {
        Set<Block> covered = new HashSet<>();
        sequences.forEach(sequence -> covered.addAll(superblockOf(sequence).blocks));
        for (Block block : function.mir.blocks) {
            boolean onlyJumps = block.phis.isEmpty()
                    && block.nodes.isEmpty()
                    && block.label == null
                    && block.end.op == Op.JUMP
                    && block.end.inputs.length == 0;
            if (!onlyJumps && !covered.contains(block)) {
                problems.add(block + " does more than jump, but has no code");
            }
        }
    }

    /** {@code setjmp} can return again from anywhere, so the slots that it relies on must serve no other value. */
    private void checkSecondReturns(List<String> problems) {
        Map<Integer, Node> owners = new HashMap<>();
        for (Sequence sequence : sequences) {
            Node call = superblockOf(sequence).precedingCall();
            if (call != null && call.detail(Call.class).returnsTwice()) {
                superblockOf(sequence).homes.forEach((node, home) -> owners.put(home.slot(), node));
            }
        }
        owners.remove(Superblock.Home.NONE);
        Set<Integer> shared = new HashSet<>();
        for (Sequence sequence : owners.isEmpty() ? List.<Sequence>of() : sequences) {
            superblockOf(sequence).homes.forEach((node, home) -> {
                if (!owners.getOrDefault(home.slot(), node).equals(node) && shared.add(home.slot())) {
                    problems.add("slot " + home.slot() + " is reused while a call can still return a second time");
                }
            });
        }
    }
}
