package convoy.backend.allocate;

import convoy.backend.analysis.Loop;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A coalesced web: values that phis join and that are never live into the same superblock, so that they can share a
 * place.
 */
final class Web {
    final List<Node> members = new ArrayList<>();

    /** The ids of the superblocks that it is live into. */
    final BitSet superblocks = new BitSet();

    /** Registers in which it arrives or is wanted, with how often. */
    final Map<Integer, Double> hints = new HashMap<>();

    /** The webs that it is copied to or from, with how often. */
    final Map<Web, Double> partners = new LinkedHashMap<>();

    /** Its register, or {@link Superblock.Home#NONE}, in the scopes that have been allocated. */
    final Map<Loop, Integer> registers = new LinkedHashMap<>();

    /** The superblocks at which it leaves the register that it could have empty. */
    final BitSet unloaded = new BitSet();

    /** Those at which it must be in its slot, whether or not it has a register. */
    final BitSet stored = new BitSet();

    int slot = Superblock.Home.NONE;

    /** A constant needs no slot and no store. */
    boolean isConstant() {
        return members.get(0).op == Op.HOLD;
    }
}
