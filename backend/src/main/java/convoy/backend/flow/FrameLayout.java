package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Allocation;
import convoy.backend.mir.Call;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A function's stack frame. From the stack pointer up: outgoing arguments, word slots, then objects, small ones first.
 */
public final class FrameLayout {
    /** The function that the processor starts in, which has no stack until it sets one up. */
    public static final String START = "_start";

    /** The symbol of the address at which that function's frame ends. */
    public static final String STACK_TOP = "__stack_top";

    private final int wordBytes;
    private final long outgoing;
    private final int variableSlots;
    private final int firstSpillSlot;
    private final Map<FrameSlot, Long> offsets = new HashMap<>();
    private final long size;

    /** {@code spillSlots} are for values that live within one superblock. */
    FrameLayout(Allocation allocation, Convention convention, int spillSlots) {
        MirFunction function = allocation.superblocks().function;
        wordBytes = function.word.bytes();
        variableSlots = allocation.slotCount();
        firstSpillSlot = variableSlots + allocation.saved().size();
        Set<FrameSlot> objects =
                new TreeSet<>(Comparator.comparingLong(FrameSlot::size).thenComparingInt(FrameSlot::number));
        int[] outgoingWords = {0};
        function.forEachNode(node -> {
            for (Node input : node.inputs) {
                if (input.op == Op.FRAME && !input.detail(FrameSlot.class).equals(FrameSlot.INCOMING)) {
                    objects.add(input.detail(FrameSlot.class));
                }
            }
            if (node.op == Op.CALL && node.detail(Call.class).assembly() == null) {
                Call call = node.detail(Call.class);
                int arguments = node.inputs.length - 1 - Math.min(call.fixedWords(), convention.arguments().length);
                outgoingWords[0] = Math.max(
                        outgoingWords[0], Math.max(arguments, call.resultWords() - convention.results().length));
            }
        });
        outgoing = (long) outgoingWords[0] * wordBytes;
        long end = slotOffset(firstSpillSlot + spillSlots);
        for (FrameSlot object : objects) {
            long start = alignUp(end, object.alignment());
            offsets.put(object, start);
            end = start + Math.max(object.size(), 1);
        }
        size = alignUp(end, wordBytes);
    }

    private static long alignUp(long offset, int alignment) {
        return (offset + alignment - 1) & -(long) alignment;
    }

    public long size() {
        return size;
    }

    public long outgoingBytes() {
        return outgoing;
    }

    public long slotOffset(int slot) {
        return outgoing + (long) slot * wordBytes;
    }

    public int saveSlot(int index) {
        return variableSlots + index;
    }

    int firstSpillSlot() {
        return firstSpillSlot;
    }

    /** An object that no code uses has no place. */
    public boolean holds(FrameSlot object) {
        return offsets.containsKey(object);
    }

    public long offsetOf(FrameSlot object) {
        return object.equals(FrameSlot.INCOMING) ? size : requireNonNull(offsets.get(object));
    }
}
