package convoy.common.sim;

import convoy.common.ConvoyException;

/** A run that ended in a runtime error or at its cycle limit. */
public final class SimulationException extends ConvoyException {
    private static final long serialVersionUID = 1;

    SimulationException(String message, Throwable cause) {
        super(message, cause);
    }
}
