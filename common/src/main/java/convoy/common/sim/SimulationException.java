package convoy.common.sim;

import convoy.common.ConvoyException;
import org.jspecify.annotations.Nullable;

/** A run that ended in a runtime error, at its cycle limit or by an interrupt. The message ends with a backtrace. */
public final class SimulationException extends ConvoyException {
    private static final long serialVersionUID = 1;

    private final String summary;
    private final transient @Nullable Profile profile;

    SimulationException(String summary, String backtrace, @Nullable Profile profile, Throwable cause) {
        super(summary + backtrace, cause);
        this.summary = summary;
        this.profile = profile;
    }

    /** The message without the backtrace. */
    public String summary() {
        return summary;
    }

    /** Of the run up to here, if one was asked for. */
    public @Nullable Profile profile() {
        return profile;
    }
}
