package convoy.cluster.child;

import convoy.common.ConvoyException;

/** The process that ran a step died, or the step threw. The message says how. */
public final class CrashException extends ConvoyException {
    private static final long serialVersionUID = 1;

    CrashException(String message) {
        super(message);
    }
}
