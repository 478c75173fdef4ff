package convoy.worker.backend.flow;

import convoy.common.job.SizeClass;
import convoy.worker.backend.allocate.Allocation;
import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.Label;
import convoy.worker.backend.plugin.Convention;
import convoy.worker.backend.select.Repertoire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the regions of one function share: its allocation, its frame and the order of its code. */
public final class FunctionPlan {
    public final Repertoire machine;
    public final Allocation allocation;
    public final SizeClass sizeClass;
    public final boolean forSize;

    /** The regions in the order of their code. */
    public final List<Region> layout;

    public final CodeAddresses addresses = new CodeAddresses();

    /** How many values can be in registers at once, the stack pointer included. */
    public final int limit;

    private final Map<Label, Region> labelled = new HashMap<>();
    private final List<RegionFlow> flows = new ArrayList<>();
    private FrameLayout frame;
    private int spillSlots;

    public FunctionPlan(Repertoire machine, Allocation allocation, SizeClass sizeClass, boolean forSize) {
        this.forSize = forSize;
        this.machine = machine;
        this.allocation = allocation;
        this.sizeClass = sizeClass;
        Convention convention = machine.target.convention();
        layout = Layout.order(allocation.regions());
        limit = convention.limit()
                - convention.callerSaved().length
                - convention.calleeSaved().length
                + allocation.usable().size();
        for (Region region : layout) {
            if (region.head().label != null) {
                labelled.put(region.head().label, region);
            }
        }
        frame = new FrameLayout(allocation, convention, 0);
    }

    /** The flow of each region, in layout order. The frame's size shapes them, and grows until they all fit it. */
    public List<RegionFlow> flows() {
        while (flows.isEmpty()) {
            int needed = 0;
            for (int i = 0; i < layout.size(); i++) {
                flows.add(
                        new FlowBuilder(this, layout.get(i), i + 1 < layout.size() ? layout.get(i + 1) : null).build());
                needed = Math.max(needed, flows.get(i).baseline().spillSlots());
            }
            if (needed > spillSlots) {
                // Other orders may need a little more than the plain one.
                spillSlots = needed + 1 + needed / 4;
                frame = new FrameLayout(allocation, machine.target.convention(), spillSlots);
                flows.clear();
            }
        }
        return flows;
    }

    public String name() {
        return graph().name;
    }

    public FrameLayout frame() {
        return frame;
    }

    public int spillSlots() {
        return spillSlots;
    }

    /** The region with a label. A label that nothing jumps to stands for the function's entry. */
    public Region regionAt(Label label) {
        return labelled.getOrDefault(label, layout.get(0));
    }

    Graph graph() {
        return allocation.regions().graph;
    }
}
