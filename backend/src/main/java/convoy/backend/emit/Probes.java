package convoy.backend.emit;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.Block;
import convoy.backend.mir.Op;
import convoy.backend.mir.SourceEdges;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import convoy.common.profile.BranchSite;
import convoy.common.profile.ProbeMap;
import convoy.common.profile.ProbeMap.Counter;
import convoy.common.profile.ProbeMap.Event;
import convoy.common.profile.ProbeMap.Probe;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes a function's {@link ProbeMap}: which jumps of its code count the ways of each branch of its IR.
 *
 * <p>It requires assembled code. It guarantees that a branch has probes for all its targets or for none, since a way that
 * cannot be seen would pass for one that is never taken.
 */
public final class Probes {
    private final FunctionPlan plan;
    private final FunctionCode code;
    private final int delaySlots;

    /** By the position of the IR's block. */
    private final Map<Integer, List<Probe>> probes = new HashMap<>();

    private Probes(FunctionPlan plan, FunctionCode code) {
        this.plan = plan;
        this.code = code;
        this.delaySlots = plan.machine.target.delaySlots();
    }

    public static ProbeMap map(IrFunction source, FunctionPlan plan, FunctionCode code) {
        Probes probes = new Probes(plan, code);
        plan.dependenceGraphs().forEach(probes::probe);
        List<ProbeMap.Branch> branches = new ArrayList<>();
        for (int i = 0; i < source.blocks().size(); i++) {
            List<IrValue> block = source.blocks().get(i);
            IrValue end = block.get(block.size() - 1);
            BranchSite site =
                    end.blocks().length > 1 ? end.detail(IrDetail.Branch.class).site() : null;
            if (site != null) {
                List<Probe> found = probes.probes.getOrDefault(i, List.of());
                boolean whole = !plan.function().hiddenBranches.contains(i) && coverAll(found, end, source);
                branches.add(new ProbeMap.Branch(site, whole ? found : List.of()));
            }
        }
        return new ProbeMap(source.name(), source.origin(), probes.calls(), branches);
    }

    private static boolean coverAll(List<Probe> found, IrValue end, IrFunction source) {
        Set<Integer> seen =
                found.stream().map(probe -> end.blocks()[probe.way()]).collect(Collectors.toSet());
        return Arrays.stream(end.blocks())
                .allMatch(target -> seen.contains(target)
                        || source.blocks().get(target).get(0).opcode() == IrOpcode.UNREACHABLE);
    }

    /** If the entry has no code, the first instruction may be that of a loop. */
    private Counter calls() {
        return end(plan.layout.get(0)) > 0
                ? new Counter(Event.RUN, 0, 0)
                : new Counter(Event.ENTRY, 0, code.instructions().size() - 1);
    }

    private void probe(DependenceGraph dependences) {
        Superblock superblock = dependences.superblock;
        List<Exit> exits = dependences.instrs.stream()
                .map(instr -> instr.exit)
                .filter(Objects::nonNull)
                .toList();
        List<Exit> sideExits = exits.stream().filter(exit -> !exit.last()).toList();
        List<Block> branching = superblock.blocks.stream()
                .filter(block -> block.end.op == Op.BRANCH)
                .toList();
        for (int i = 0; i < branching.size() && sideExits.size() == branching.size(); i++) {
            probeBranch(superblock, branching.get(i), sideExits.get(i), exits);
        }
        Block tail = superblock.tail();
        if (tail.end.op == Op.JUMP_TO) {
            int last = end(superblock) - 1;
            for (Block landing : tail.successors) {
                int target = start(plan.allocation.superblocks().of(landing));
                add(tail, landing, new Counter(Event.JUMP_TO, last, target), 1);
            }
        }
    }

    private void probeBranch(Superblock superblock, Block block, Exit exit, List<Exit> exits) {
        Block taken = requireNonNull(exit.target()).head();
        Block other = block.successors.get(block.successors.get(0) == taken ? 1 : 0);
        int start = start(superblock);
        int last = block.counted
                ? start + plan.addresses.loopLength(superblock) - 1
                : plan.addresses
                        .findJumpTo(exit.address())
                        .map(this::lastDelaySlot)
                        .orElse(-1);
        if (last >= 0) {
            Counter jumps = new Counter(Event.JUMP, last, 0);
            split(block, List.of(new Counter(Event.RUN, last, 0)), taken, jumps, other);
        } else if (taken == block) {
            // A pipelined loop has a jump in each stage of its prologue. It is left as often as it is entered.
            List<Counter> tests = plan.addresses
                    .jumpsWithin(superblock, exits.stream().map(Exit::address).toList())
                    .filter(this::holdsJump)
                    .map(jump -> new Counter(Event.RUN, lastDelaySlot(jump), 0))
                    .toList();
            // With a known count, the prologue has no tests, and there is nothing to learn.
            if (!tests.isEmpty() && block.trips == 0) {
                split(block, tests, other, new Counter(Event.ENTRY, start, end(superblock) - 1), taken);
            }
        }
    }

    /** Of the times that a branch is tested, {@code part} go to one successor and the rest to the other. */
    private void split(Block block, List<Counter> tests, Block one, Counter part, Block other) {
        add(block, one, part, 1);
        add(block, other, part, -1);
        for (Counter test : tests) {
            add(block, other, test, 1);
            if (block.unrolled > 1 && block.successors.contains(block)) {
                add(block, block, test, block.unrolled - 1);
            }
        }
    }

    private void add(Block block, Block successor, Counter counter, int factor) {
        SourceEdges edges = block.end.sourceEdges;
        int way = edges == null ? SourceEdges.NONE : edges.ways().get(block.successors.indexOf(successor));
        if (edges != null && way != SourceEdges.NONE) {
            int unrolled = successor != block && block.successors.contains(block) ? block.unrolled : 1;
            probes.computeIfAbsent(edges.block(), unused -> new ArrayList<>())
                    .add(new Probe(way, counter, factor, unrolled));
        }
    }

    /** The first stages of a prologue have none if the test takes longer than one. */
    private boolean holdsJump(CodeAddresses.Place place) {
        String control = requireNonNull(plan.machine.target.machine().controlUnit())
                .unit()
                .name();
        return code.instructions().get(start(place.superblock()) + place.offset()).moves().stream()
                .anyMatch(move -> move.destination() instanceof Terminal.UnitPort port
                        && port.unit().equals(control)
                        && port.operation() != null);
    }

    private int lastDelaySlot(CodeAddresses.Place jump) {
        return start(jump.superblock()) + jump.offset() + delaySlots;
    }

    private int start(Superblock superblock) {
        return requireNonNull(code.starts().get(superblock));
    }

    private int end(Superblock superblock) {
        int next = plan.layout.indexOf(superblock) + 1;
        return next < plan.layout.size()
                ? start(plan.layout.get(next))
                : code.instructions().size();
    }
}
