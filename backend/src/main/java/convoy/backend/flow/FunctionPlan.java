package convoy.backend.flow;

import convoy.backend.allocate.Allocation;
import convoy.backend.allocate.Superblock;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.plugin.Convention;
import convoy.common.job.CodeModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the superblocks of one function share: its allocation, its frame and the order of its code. */
public final class FunctionPlan {
    /** Other orders may spill a little more than the plain one, so the frame has a spare slot for every so many. */
    private static final int SLOTS_PER_SPARE = 4;

    public final InstructionInfo machine;
    public final Allocation allocation;
    public final CodeModel codeModel;
    public final boolean forSize;

    /** The superblocks in the order of their code. */
    public final List<Superblock> layout;

    public final CodeAddresses addresses = new CodeAddresses();

    /** How many values can be in registers at once, the stack pointer included. */
    public final int limit;

    private final Map<Label, Superblock> labelled = new HashMap<>();
    private final List<DependenceGraph> dependenceGraphs = new ArrayList<>();
    private FrameLayout frame;
    private int spillSlots;

    public FunctionPlan(InstructionInfo machine, Allocation allocation, CodeModel codeModel, boolean forSize) {
        this.forSize = forSize;
        this.machine = machine;
        this.allocation = allocation;
        this.codeModel = codeModel;
        Convention convention = machine.target.convention();
        layout = BlockPlacement.order(allocation.superblocks());
        limit = convention.limit()
                - convention.callerSaved().length
                - convention.calleeSaved().length
                + allocation.usable().size();
        for (Superblock superblock : layout) {
            if (superblock.head().label != null) {
                labelled.put(superblock.head().label, superblock);
            }
        }
        frame = new FrameLayout(allocation, convention, 0);
        CallLines.complete(allocation.superblocks().function);
    }

    /** One for each superblock, in layout order. The frame's size shapes them, and grows until they all fit it. */
    public List<DependenceGraph> dependenceGraphs() {
        while (dependenceGraphs.isEmpty()) {
            int needed = 0;
            for (int i = 0; i < layout.size(); i++) {
                dependenceGraphs.add(new DependenceGraphBuilder(
                                this, layout.get(i), i + 1 < layout.size() ? layout.get(i + 1) : null)
                        .build());
                needed = Math.max(needed, dependenceGraphs.get(i).baseline().spillSlots());
            }
            if (needed > spillSlots) {
                spillSlots = needed + 1 + needed / SLOTS_PER_SPARE;
                frame = new FrameLayout(allocation, machine.target.convention(), spillSlots);
                dependenceGraphs.clear();
            }
        }
        return dependenceGraphs;
    }

    public String name() {
        return function().name;
    }

    public FrameLayout frame() {
        return frame;
    }

    public int spillSlots() {
        return spillSlots;
    }

    /** The superblock with a label. A label that nothing jumps to stands for the function's entry. */
    public Superblock superblockAt(Label label) {
        return labelled.getOrDefault(label, layout.get(0));
    }

    public MirFunction function() {
        return allocation.superblocks().function;
    }
}
