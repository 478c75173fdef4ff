package convoy.common.program.legality;

import convoy.common.machine.Port;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A program file does not say which port of a register file a move uses, so OpenASIP's loader chooses: the first
 * that fits, move by move, backing up when it is stuck. This search must succeed exactly when that one does.
 */
final class PortSearch {
    private static final int MAX_STEPS = 1_000_000;

    private record Claim(int move, @Nullable String socket) {}

    private final List<Move> moves;
    private final boolean writes;
    private final List<List<Port>> candidates = new ArrayList<>();
    private final List<Claim> claims = new ArrayList<>();
    private final int[] choice;

    PortSearch(Wiring wiring, List<Move> moves, boolean writes) {
        this.moves = moves;
        this.writes = writes;
        choice = new int[moves.size()];
        for (Move move : moves) {
            candidates.add(wiring.candidates(writes ? move.destination() : move.source(), writes, move.bus()));
        }
    }

    Optional<List<@Nullable Port>> run() {
        int move = 0;
        for (int steps = 0; move < moves.size(); steps++) {
            if (move < 0 || steps > MAX_STEPS) {
                return Optional.empty();
            }
            move = candidates.get(move).isEmpty() || claim(move) ? move + 1 : backUp(move);
        }
        List<@Nullable Port> ports = new ArrayList<>();
        for (int i = 0; i < moves.size(); i++) {
            ports.add(candidates.get(i).isEmpty() ? null : candidates.get(i).get(choice[i]));
        }
        return Optional.of(ports);
    }

    private boolean claim(int move) {
        for (; choice[move] < candidates.get(move).size(); choice[move]++) {
            String socket = chosenSocket(move);
            if (isFree(socket, move)) {
                claims.add(new Claim(move, socket));
                return true;
            }
        }
        return false;
    }

    private boolean isFree(@Nullable String socket, int move) {
        for (Claim claim : claims) {
            if (Objects.equals(claim.socket(), socket) && !mayShare(moves.get(claim.move()), moves.get(move))) {
                return false;
            }
        }
        return true;
    }

    private boolean mayShare(Move first, Move second) {
        return GuardRelations.areOpposite(first, second)
                || (!writes && number(first.source()) == number(second.source()));
    }

    private static int number(Terminal register) {
        return register instanceof Terminal.Register general
                ? general.index()
                : ((Terminal.ImmediateRegister) register).index();
    }

    /** Returns the move to try again, or -1 if there is none. */
    private int backUp(int stuck) {
        choice[stuck] = 0;
        int previous = stuck - 1;
        while (previous >= 0 && candidates.get(previous).isEmpty()) {
            previous--;
        }
        if (previous < 0) {
            return -1;
        }
        // For a read the loader takes back one claim. For a write it takes back all claims on that claim's socket,
        // and resumes at the earliest, which can make it miss an assignment.
        String socket = chosenSocket(previous);
        int resume = previous;
        for (Iterator<Claim> each = claims.iterator(); each.hasNext(); ) {
            Claim claim = each.next();
            if (Objects.equals(claim.socket(), socket) && (writes || claim.move() == previous)) {
                each.remove();
                if (claim.move() < resume) {
                    choice[resume] = 0;
                    resume = claim.move();
                } else if (claim.move() != resume) {
                    choice[claim.move()] = 0;
                }
            }
        }
        choice[resume]++;
        return resume;
    }

    private @Nullable String chosenSocket(int move) {
        return Wiring.socket(candidates.get(move).get(choice[move]), writes);
    }
}
