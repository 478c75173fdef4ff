package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import java.util.List;

/** How much more a search may do, counted in routes tried. It is never time, so the result is always the same. */
public final class Budget {
    /** What it costs to order a machine instruction and to set it up, in routes. */
    private static final int SET_UP_COST = 12;

    private long left;

    public Budget(double routes) {
        left = (long) routes;
    }

    boolean isLeft() {
        return left > 0;
    }

    void charge(List<MachineInstr> order) {
        left -= (long) SET_UP_COST * order.size();
    }

    void charge(Workspace work) {
        left -= work.router.probes;
    }

    /** Moves a part of what is left to a budget of its own. */
    public Budget split(double share) {
        Budget part = new Budget(Math.max(0, left) * share);
        left -= part.left;
        return part;
    }

    /** Takes back what is left of a part, or what it has overspent. */
    public void merge(Budget part) {
        left += part.left;
        part.left = 0;
    }
}
