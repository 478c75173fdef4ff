package convoy.hardware.netlist;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One named value of a netlist. */
final class Node {
    enum Kind {
        /** A port or a register of the module, whose stage is given. */
        SOURCE,
        LOGIC,
        /** A register that takes its first value from the stage of its inputs, and is read {@code cycles} later. */
        LOOP
    }

    /** A wire or pipeline register that holds a range of the node's bits. */
    record Copy(String name, int high, int low) {
        String text(int from, int to) {
            return from == high && to == low ? name : name + Signal.select(from, to);
        }
    }

    final String name;
    final int width;
    final Kind kind;

    Expression expression = Expression.NONE;

    /** What a placeholder stands for, if that took no logic. */
    @Nullable
    Signal alias;

    /** In nanoseconds. For a source, the time from the clock's edge to its arrival. */
    double delay;

    /** No register may come between it and the last of its inputs. */
    boolean glued;

    /** A register of the module that has this value one cycle later anyway. */
    @Nullable
    Node heldIn;

    /** Its pipeline registers say whether something happens, so a reset clears them. */
    boolean controls;

    int cycles;
    int stage;

    /** The bits that each later stage needs, from the next one on. */
    final List<BitSet> carried = new ArrayList<>();

    Node(String name, int width, Kind kind) {
        this.name = name;
        this.width = width;
        this.kind = kind;
    }

    void markRead(int readingStage, int bit) {
        if (readingStage < stage) {
            throw new IllegalStateException(name + " is read in stage " + readingStage + ", before stage " + stage);
        }
        for (int i = 0; i < readingStage - stage; i++) {
            if (i == carried.size()) {
                carried.add(new BitSet());
            }
            carried.get(i).set(bit);
        }
    }
}
