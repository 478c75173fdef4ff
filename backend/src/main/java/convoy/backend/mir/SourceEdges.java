package convoy.backend.mir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Which ways of a branch in the IR a block's edges stand for, so that a run of the code can be told as a profile. A pass
 * that gives a block's end another meaning makes a new end, or calls {@link MirFunction#hideFromProfiles}.
 *
 * @param block the position of the IR's block
 * @param ways for each successor, the position of the IR's successor, or {@link #NONE}
 */
public record SourceEdges(int block, List<Integer> ways) {
    /** Of an edge between two tests of one switch. */
    public static final int NONE = -1;

    /** With one successor's edge left uncounted. */
    public SourceEdges without(int successor) {
        List<Integer> rest = new ArrayList<>(ways);
        rest.set(successor, NONE);
        return new SourceEdges(block, rest);
    }

    SourceEdges swapped() {
        List<Integer> reversed = new ArrayList<>(ways);
        Collections.reverse(reversed);
        return new SourceEdges(block, reversed);
    }
}
