package convoy.backend.allocate;

import convoy.backend.analysis.Loop;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** The part of a web that lies in one loop's own superblocks, and has a register there. */
final class WebPart {
    final Web web;
    final Loop scope;

    /** The ids of the superblocks that it is live into. */
    final BitSet superblocks;

    /** By bank, what it costs to be in that register file. */
    final double[] fileCosts;

    /** What it saves to share a register with another part, or loses if that is negative. */
    final Map<WebPart, Double> affinities = new LinkedHashMap<>();

    /** What it saves to be in a register in which it arrives or is wanted. */
    final Map<Integer, Double> preferences = new LinkedHashMap<>();

    int register;

    WebPart(Web web, Loop scope, BitSet superblocks, double[] fileCosts, int register) {
        this.web = web;
        this.scope = scope;
        this.superblocks = superblocks;
        this.fileCosts = fileCosts;
        this.register = register;
    }
}
