package convoy.common.cluster;

/**
 * Something wrong with an installation, and what its operator can do about it. Both texts are clauses, as in an error
 * message: no capital and no full stop.
 *
 * @param stopsWork whether jobs wait or fail because of it; otherwise they run, but at a risk
 */
public record Problem(String cause, String remedy, boolean stopsWork) {
    public static Problem stopping(String cause, String remedy) {
        return new Problem(cause, remedy, true);
    }

    public static Problem risk(String cause, String remedy) {
        return new Problem(cause, remedy, false);
    }

    @Override
    public String toString() {
        // A cause that quotes an error may end in a whole sentence.
        return cause + (cause.endsWith("?") || cause.endsWith(".") ? " Remedy: " : "; ") + remedy;
    }
}
