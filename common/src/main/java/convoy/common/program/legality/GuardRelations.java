package convoy.common.program.legality;

import convoy.common.machine.Guard;
import convoy.common.program.Move;

/** Relations between the guards of moves. */
final class GuardRelations {
    private GuardRelations() {}

    /** Whether at most one of two moves in one cycle can happen. */
    static boolean areOpposite(Move first, Move second) {
        Guard one = first.guard();
        Guard other = second.guard();
        if (one == null || other == null || one.inverted() == other.inverted()) {
            return false;
        }
        if (one instanceof Guard.OfRegister a && other instanceof Guard.OfRegister b) {
            return a.index() == b.index() && a.file().equals(b.file());
        }
        return one instanceof Guard.OfPort a
                && other instanceof Guard.OfPort b
                && a.unit().equals(b.unit())
                && a.port().equals(b.port());
    }
}
