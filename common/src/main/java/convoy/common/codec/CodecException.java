package convoy.common.codec;

import convoy.common.ConvoyException;

/** Bytes that are cut, corrupt, of another type, or from a later release. */
public final class CodecException extends ConvoyException {
    static final String CORRUPT = "it is cut short or corrupt";

    private static final long serialVersionUID = 1;

    CodecException(String message) {
        super(message);
    }

    CodecException(String message, Throwable cause) {
        super(message, cause);
    }
}
