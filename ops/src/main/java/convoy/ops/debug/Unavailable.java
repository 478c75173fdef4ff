package convoy.ops.debug;

/** A value cannot be told. The message says why. */
final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unavailable(String reason) {
        super(reason, null, false, false);
    }

    /** What is shown in place of the value. */
    String shown() {
        return "<not available: " + getMessage() + ">";
    }
}
