package convoy.backend.plugin;

/**
 * The guards that code may use: registers that all work on the same buses, or else one result port.
 *
 * @param latencies for each location, how many cycles before a move the guard's value must be readable there
 * @param jumpsIfTrue whether a jump can be guarded by a true guard
 * @param writesIfTrue whether a write to any register can be
 */
public record Guards(
        int[] locations,
        int[] latencies,
        long trueBuses,
        long falseBuses,
        boolean inPort,
        boolean jumpsIfTrue,
        boolean jumpsIfFalse,
        boolean writesIfTrue,
        boolean writesIfFalse) {

    static final Guards NONE = new Guards(new int[0], new int[0], 0, 0, false, false, false, false, false);

    public long buses(boolean inverted) {
        return inverted ? falseBuses : trueBuses;
    }

    public boolean canJump(boolean inverted) {
        return inverted ? jumpsIfFalse : jumpsIfTrue;
    }

    public boolean canWrite(boolean inverted) {
        return inverted ? writesIfFalse : writesIfTrue;
    }
}
