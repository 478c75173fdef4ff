package convoy.common.sim;

/** A runtime error of the simulated program. The simulator adds where and when it happened. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Fault(String message) {
        super(message);
    }
}
