package convoy.worker.backend.allocate;

import convoy.worker.backend.analysis.Loop;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Values that phis join and that are never live into the same region, so that they can share a place. */
final class Variable {
    final List<Node> members = new ArrayList<>();

    /** The ids of the regions that it is live into. */
    final BitSet regions = new BitSet();

    /** Registers in which it arrives or is wanted, with how often. */
    final Map<Integer, Double> hints = new HashMap<>();

    /** The variables that it is copied to or from, with how often. */
    final Map<Variable, Double> partners = new LinkedHashMap<>();

    /** Its register, or {@link Region.Home#NONE}, in the scopes that have been allocated. */
    final Map<Loop, Integer> registers = new LinkedHashMap<>();

    int slot = Region.Home.NONE;

    /** A constant needs no slot and no store. */
    boolean isConstant() {
        return members.get(0).op == Op.HOLD;
    }
}
