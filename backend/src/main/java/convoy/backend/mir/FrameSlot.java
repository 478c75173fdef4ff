package convoy.backend.mir;

/** An object on the stack. */
public record FrameSlot(int number, long size, int alignment) {
    /** The words that the caller left on the stack. */
    public static final FrameSlot INCOMING = new FrameSlot(-1, 0, 1);
}
