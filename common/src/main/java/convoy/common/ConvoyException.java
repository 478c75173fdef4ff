package convoy.common;

/** A fault in the user's input or job. Its message is complete and is shown without a stack trace. */
public class ConvoyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConvoyException(String message) {
        super(message);
    }

    public ConvoyException(String message, Throwable cause) {
        super(message, cause);
    }
}
