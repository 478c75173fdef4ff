package convoy.backend.verify;

import convoy.backend.flow.FrameLayout;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.plugin.Convention;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The addresses in a function's stack frame, as terms over the caller's stack pointer.
 *
 * <p>The offsets come from {@link FrameLayout}, as claims. It guarantees that the outgoing arguments, the word slots
 * and the objects whose addresses it has given out are aligned, lie inside the frame and do not overlap.
 */
final class Frame {
    /** The stack pointer before the frame is opened. */
    final Term top;

    /** The frame's lowest address. */
    final Term base;

    private final Terms terms;
    private final FrameLayout layout;
    private final int wordBytes;
    private final Set<FrameSlot> objects = new HashSet<>();
    private final Set<Long> slots = new HashSet<>();

    /** The end of each part in use, by its start. */
    private final TreeMap<Long, Long> parts = new TreeMap<>();

    Frame(FunctionPlan plan, Algebra algebra, Term entryStack) {
        MirFunction function = plan.allocation.superblocks().function;
        Convention convention = plan.machine.target.convention();
        terms = algebra.terms;
        layout = plan.frame();
        wordBytes = function.word.bytes();
        top = function.name.equals(FrameLayout.START) ? terms.symbol(FrameLayout.STACK_TOP, 0) : entryStack;
        Term lowered = terms.offset(top, -layout.size());
        base = function.frameAlignment > convention.stackAlignment()
                ? algebra.alignDown(lowered, function.frameAlignment)
                : lowered;
        if (layout.outgoingBytes() > 0) {
            reserve(0, layout.outgoingBytes(), wordBytes);
        }
    }

    /** The value of a {@code FRAME} node. */
    Term address(Node node) {
        FrameSlot object = node.detail(FrameSlot.class);
        if (object.equals(FrameSlot.INCOMING)) {
            return terms.offset(top, node.number);
        }
        if (objects.add(object)) {
            reserve(layout.offsetOf(object), Math.max(object.size(), 1), object.alignment());
        }
        return terms.offset(base, layout.offsetOf(object) + node.number);
    }

    /** The address of a word that passes between a call and its callee on the stack. */
    Term outgoing(Term stackPointer, long index) {
        if ((index + 1) * wordBytes > layout.outgoingBytes()) {
            throw new Mismatch("the frame has no room for word " + index + " of a call");
        }
        return terms.offset(stackPointer, index * wordBytes);
    }

    /** The offset of the word slot at an address. */
    long slotAt(Term address) {
        if (!root(address).equals(root(base))) {
            throw new Mismatch("a spill or reload uses " + address + ", which is not in the frame");
        }
        long offset = displacement(address) - displacement(base);
        if (slots.add(offset)) {
            reserve(offset, wordBytes, wordBytes);
        }
        return offset;
    }

    private static Term root(Term address) {
        return address.is(Terms.OFFSET) ? address.arguments[0] : address;
    }

    private static long displacement(Term address) {
        return address.is(Terms.OFFSET) ? address.number : 0;
    }

    private void reserve(long start, long size, int alignment) {
        Map.Entry<Long, Long> below = parts.lowerEntry(start + size);
        if (start < 0
                || start + size > layout.size()
                || start % alignment != 0
                || (below != null && below.getValue() > start)) {
            throw new Mismatch(
                    "the " + size + " bytes at offset " + start + " are no free and aligned part of the frame");
        }
        parts.put(start, start + size);
    }
}
