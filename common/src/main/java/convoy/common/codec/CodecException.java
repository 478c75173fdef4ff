package convoy.common.codec;

import convoy.common.ConvoyException;

/** Bytes that are cut, corrupt, of another type, or from a later release. */
public final class CodecException extends ConvoyException {
    static final String CORRUPT = "it is cut short or corrupt";

    private static final long serialVersionUID = 1;

    private boolean later;

    /** For bytes that make sense as far as this release can tell, but hold something that it does not know. */
    static CodecException later(String message) {
        CodecException failure = new CodecException(message);
        failure.later = true;
        return failure;
    }

    CodecException(String message) {
        super(message);
    }

    CodecException(String message, Throwable cause) {
        super(message, cause);
        later = cause instanceof CodecException inner && inner.later;
    }

    /** Whether a later release could have written the bytes, so that an upgrade may help. */
    public boolean isFromLaterRelease() {
        return later;
    }
}
