package convoy.common.sim;

import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.Arrays;
import java.util.Objects;

/**
 * The calls that are under way in a run: a shadow stack, kept from the jumps that the processor takes. It needs no debug
 * information and reads no memory, so it holds at every optimization level and after the real stack was overwritten.
 *
 * <p>A frame begins and ends when a jump takes effect, so delay slots belong to the procedure that holds them. A
 * procedure that leaves by a tail call keeps its frame until the callee returns.
 */
public final class CallStack {
    /** Past this depth, the older half of the frames is forgotten, but for the outermost. */
    static final int MAX_DEPTH = 1 << 20;

    private static final int OUTERMOST_KEPT = 1024;

    // A frame is four numbers of one array.
    private static final int CALL_SITE = 0;
    private static final int RETURN_ADDRESS = 1;
    private static final int STACK_POINTER = 2;
    /** How many frames directly below this one have left by a tail call, and so return with it. */
    private static final int TAIL_CALLERS = 3;

    private static final int FRAME = 4;

    // What is known of an address.
    private static final int ENTRY = 1;
    private static final int RETURN_POINT = 2;
    private static final int LAST_SLOT_OF_CALL = 4;
    private static final int LAST_SLOT_OF_RETURN = 8;

    /**
     * One activation of a procedure.
     *
     * @param address the current instruction in the innermost frame; in the others, the call that is under way
     * @param callSite the instruction that called the procedure, or -1 in the outermost frame
     * @param stackPointer its value on entry; 0 in the outermost frame, and if the program names no stack pointer
     * @param tailCalled whether the caller jumped here, and has given up its registers and its part of the stack
     */
    public record Frame(
            Program.CodeLabel procedure, int address, int callSite, long stackPointer, boolean tailCalled) {}

    /** Hears of each change, at the end of the last delay slot. */
    interface Listener {
        void called(int callSite, int entry);

        /** A return or a {@code longjmp} has ended the innermost frames. */
        void unwound(int frames);

        /** So many frames from an index on are no longer kept. */
        void forgot(int index, int frames);
    }

    private final Processor processor;
    private final Procedures procedures;
    private final int delaySlots;
    private final int stackPointerSlot;
    private final int returnAddressSlot;
    private final byte[] marks;
    /** For each address, the entry of its procedure. */
    private final int[] entries;

    private Listener[] listeners = {};
    private int[] frames = new int[64 * FRAME];
    /** Where the innermost frame starts in {@link #frames}. */
    private int top;

    private long forgotten;

    CallStack(Environment environment, Program program, Procedures procedures) {
        this.procedures = procedures;
        processor = environment.processor();
        delaySlots = environment.control().delaySlots();
        Terminal.Register pointer = program.stackPointer();
        stackPointerSlot = pointer == null || environment.index().file(pointer.file()) == null
                ? MicroOp.ZERO
                : environment.slots().of(pointer);
        String port = environment.control().returnAddressPort();
        returnAddressSlot = port == null
                ? MicroOp.ZERO
                : environment.slots().port(environment.control().unit().name(), port);
        int length = program.instructions().size();
        marks = new byte[length + delaySlots + 2];
        entries = new int[length];
        mark(0, ENTRY);
        for (Program.CodeLabel procedure : program.procedures()) {
            if (procedure.address() < length) {
                mark(procedure.address(), ENTRY);
            }
        }
        int entry = 0;
        for (int address = 0; address < length; address++) {
            entry = (marks[address] & ENTRY) != 0 ? address : entry;
            entries[address] = entry;
            markTransfers(environment, address, program.instructions().get(address));
        }
        frames[CALL_SITE] = -1;
        frames[RETURN_ADDRESS] = -1;
    }

    private void markTransfers(Environment environment, int address, Instruction instruction) {
        String control = environment.control().unit().name();
        for (Move move : instruction.moves()) {
            if (move.destination() instanceof Terminal.UnitPort target
                    && target.unit().equals(control)) {
                if (Transfers.isCall(move)) {
                    mark(address + delaySlots, LAST_SLOT_OF_CALL);
                    mark(address + delaySlots + 1, RETURN_POINT);
                }
                if (Transfers.isReturn(environment.index(), environment.operations(), move)) {
                    mark(address + delaySlots, LAST_SLOT_OF_RETURN);
                }
            }
        }
    }

    /** The number of frames that are kept, which is at least 1. */
    public int depth() {
        return top / FRAME + 1;
    }

    /** The frame at an index, where 0 is the outermost and {@code depth() - 1} the one that runs. */
    public Frame frame(int index) {
        int at = Objects.checkIndex(index, depth()) * FRAME;
        int address = addressIn(at);
        return new Frame(
                procedures.at(address),
                address,
                frames[at + CALL_SITE],
                Integer.toUnsignedLong(frames[at + STACK_POINTER]),
                frames[at + TAIL_CALLERS] > 0);
    }

    /** How many frames a very deep stack has besides those that are kept. */
    public long forgotten() {
        return depth() > OUTERMOST_KEPT ? forgotten : 0;
    }

    /** The depth before the latest jump or call, which is taken to have entered the current procedure. */
    int depthOfCaller() {
        return frames[top + CALL_SITE] == processor.jumpOrigin ? depth() - 1 : depth();
    }

    void listen(Listener listener) {
        listeners = Arrays.copyOf(listeners, listeners.length + 1);
        listeners[listeners.length - 1] = listener;
    }

    /** Notes that control passes from the current instruction, which is {@code last}, to a target in the program. */
    void transfer(int last, int target) {
        // Every run comes here at every jump, so a plain call, tail call or return that nobody listens to takes a short
        // way.
        int mark = marks[last];
        if ((mark & (LAST_SLOT_OF_CALL | LAST_SLOT_OF_RETURN)) == 0) {
            if ((marks[target] & (ENTRY | RETURN_POINT)) == 0) {
                return;
            }
            if (listeners.length == 0 && isFirstTailCall(last, target)) {
                enter(frames[top + RETURN_ADDRESS], 1);
                return;
            }
        } else if (listeners.length == 0 && isJump(last)) {
            int[] stack = frames;
            int at = top;
            if ((mark & LAST_SLOT_OF_CALL) != 0) {
                if (at + FRAME < stack.length) {
                    enter(last + 1, 0);
                    return;
                }
            } else if (stack[at + RETURN_ADDRESS] == target && stackIsAsOnEntry() && forgotten == 0) {
                top = at - FRAME * (1 + stack[at + TAIL_CALLERS]);
                return;
            }
        }
        classify(last, target);
    }

    private boolean isFirstTailCall(int last, int target) {
        int returnAddress = frames[top + RETURN_ADDRESS];
        return (marks[target] & ENTRY) != 0
                && entries[last] != target
                && target != returnAddress
                && (int) processor.slots[returnAddressSlot] == returnAddress
                && frames[top + TAIL_CALLERS] == 0
                && top + FRAME < frames.length
                && stackIsAsOnEntry()
                && isJump(last);
    }

    private void classify(int last, int target) {
        if ((marks[last] & LAST_SLOT_OF_CALL) != 0 && isJump(last)) {
            push(target, last + 1, 0);
        } else if ((marks[target] & (ENTRY | RETURN_POINT)) != 0 && isJump(last)) {
            if (returns(last, target)) {
                unwindTo(top - FRAME * (1 + frames[top + TAIL_CALLERS]));
            } else if ((marks[target] & ENTRY) != 0) {
                jumpToEntry(last, target);
            } else if (entries[target] != entries[last]) {
                longJump(target);
            }
        }
    }

    /** A hardware loop transfers control as well. */
    private boolean isJump(int last) {
        return processor.jumpOrigin + delaySlots == last;
    }

    private boolean returns(int last, int target) {
        if (target != frames[top + RETURN_ADDRESS]) {
            return false;
        }
        // In a recursive procedure, a branch may lead to the same place. And where a call that never returns ends its
        // procedure, the return address is the entry of the next.
        boolean ambiguous = entries[target] == entries[last] || entries[target] == target;
        return !ambiguous || ((marks[last] & LAST_SLOT_OF_RETURN) != 0 && stackIsAsOnEntry());
    }

    /** A loop, a tail call, or a call on a machine that has no operation for it. */
    private void jumpToEntry(int last, int entry) {
        int returnAddress = (int) processor.slots[returnAddressSlot];
        if (stackIsAsOnEntry() && entries[last] == entry) {
            return;
        }
        if (!stackIsAsOnEntry() || returnAddress != frames[top + RETURN_ADDRESS]) {
            push(entry, returnAddress, 0);
            return;
        }
        // Tail calls in a circle need no stack in the program, so they must take none here.
        int tailCallers = frames[top + TAIL_CALLERS];
        for (int at = top - FRAME * tailCallers; at < top; at += FRAME) {
            if (entries[addressIn(at)] == entry) {
                int callSite = processor.jumpOrigin;
                unwindTo(at);
                for (Listener listener : listeners) {
                    listener.called(callSite, entry);
                    listener.unwound(1);
                }
                return;
            }
        }
        push(entry, returnAddress, tailCallers + 1);
    }

    /** Goes to the innermost frame of the target's procedure that the stack pointer has not been raised past. */
    private void longJump(int target) {
        for (int at = top - FRAME; at >= 0; at -= FRAME) {
            boolean alive = at == 0
                    || stackPointerSlot == MicroOp.ZERO
                    || Integer.compareUnsigned(frames[at + STACK_POINTER], stackPointer()) > 0;
            if (alive && entries[addressIn(at)] == entries[target]) {
                unwindTo(at);
                return;
            }
        }
    }

    private void push(int entry, int returnAddress, int tailCallers) {
        if (top + FRAME == frames.length) {
            makeRoom();
        }
        enter(returnAddress, tailCallers);
        if (returnAddress >= 0 && returnAddress < marks.length) {
            mark(returnAddress, RETURN_POINT);
        }
        for (Listener listener : listeners) {
            listener.called(processor.jumpOrigin, entry);
        }
    }

    private void enter(int returnAddress, int tailCallers) {
        int[] stack = frames;
        int at = top + FRAME;
        top = at;
        stack[at + TAIL_CALLERS] = tailCallers;
        stack[at + CALL_SITE] = processor.jumpOrigin;
        stack[at + RETURN_ADDRESS] = returnAddress;
        stack[at + STACK_POINTER] = stackPointer();
    }

    private void makeRoom() {
        if (depth() < MAX_DEPTH) {
            frames = Arrays.copyOf(frames, 2 * frames.length);
            return;
        }
        int dropped = MAX_DEPTH / 2;
        int from = (OUTERMOST_KEPT + dropped) * FRAME;
        System.arraycopy(frames, from, frames, OUTERMOST_KEPT * FRAME, frames.length - from);
        top -= dropped * FRAME;
        forgotten += dropped;
        for (Listener listener : listeners) {
            listener.forgot(OUTERMOST_KEPT, dropped);
        }
    }

    private void unwindTo(int wanted) {
        int at = Math.max(0, wanted);
        int ended = (top - at) / FRAME;
        top = at;
        if (at < OUTERMOST_KEPT * FRAME) {
            forgotten = 0;
        }
        for (Listener listener : listeners) {
            listener.unwound(ended);
        }
    }

    private int addressIn(int at) {
        return at == top ? processor.pc : frames[at + FRAME + CALL_SITE];
    }

    private boolean stackIsAsOnEntry() {
        return stackPointer() == frames[top + STACK_POINTER];
    }

    private int stackPointer() {
        return (int) processor.slots[stackPointerSlot];
    }

    private void mark(int address, int fact) {
        marks[address] |= (byte) fact;
    }
}
