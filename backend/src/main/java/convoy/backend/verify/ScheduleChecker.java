package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.MachineInstr;
import convoy.backend.plugin.Target;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Proves that an assembled function does what its MIR did before registers were allocated, in three links: the {@link
 * AllocationChecker} from the MIR to the spilled sequences, the {@link PathChecker} from those to the moves, and the
 * {@link AssemblyChecker} from those to the assembled code. Homes, frame offsets and code addresses are claims that the
 * links prove.
 *
 * <p>It requires the code of every superblock, in layout order. One instance serves one thread.
 */
public class ScheduleChecker {
    private final Hardware hardware;

    public ScheduleChecker(Target target) {
        hardware = new Hardware(target);
    }

    /** What is wrong with a function. A link is checked only if those before it hold. */
    public List<String> check(List<SuperblockCode> pieces, FunctionCode code) {
        List<String> problems = checkAllocation(pieces);
        if (problems.isEmpty()) {
            problems = checkMoves(pieces);
        }
        return problems.isEmpty() ? new AssemblyChecker(pieces, code).problems() : problems;
    }

    /** What is wrong with the sequences and the homes, whatever the moves are. */
    public final List<String> checkAllocation(List<SuperblockCode> pieces) {
        return new AllocationChecker(
                        hardware, pieces.stream().map(SuperblockCode::sequence).toList())
                .problems();
    }

    /** What is wrong with the moves along one path. Each leg is entered where the exit before it lands. */
    public List<String> checkPath(List<Leg> legs) {
        return new PathChecker(hardware).problems(legs).orElse(List.of());
    }

    /** Checks the path to every exit, and through a pipelined loop those of every shape. */
    private List<String> checkMoves(List<SuperblockCode> pieces) {
        Map<Superblock, SuperblockCode> bySuperblock = new HashMap<>();
        pieces.forEach(piece -> bySuperblock.put(piece.superblock(), piece));
        List<String> problems = new ArrayList<>();
        for (SuperblockCode piece : pieces) {
            List<Stretch> exits = stretches(piece);
            List<Instruction> code = piece.instructions();
            List<Leg> legs = new ArrayList<>();
            for (int trips : piece.tripCounts()) {
                List<Stretch> path = new ArrayList<>(Collections.nCopies(trips - 1, exits.get(0)));
                path.add(exits.get(exits.size() - 1));
                legs.add(new Leg(path, code));
            }
            for (int i = 0; piece.tripCounts().isEmpty() && i < exits.size(); i++) {
                int end = i + 1 < exits.size() ? piece.exitCycles().get(i) : code.size();
                legs.add(new Leg(List.of(exits.get(i)), code.subList(0, end)));
            }
            for (Leg leg : legs) {
                checkFrom(leg, bySuperblock).forEach(each -> problems.add("in " + piece.superblock() + ": " + each));
            }
        }
        return problems;
    }

    /** A jump that skips instructions of its target is followed to the first exit there that can be taken. */
    private List<String> checkFrom(Leg leg, Map<Superblock, SuperblockCode> bySuperblock) {
        int address = leg.last().exit().exit().address();
        CodeAddresses.Place landing = address < 0
                ? null
                : leg.last().sequence().dependences().plan.addresses.get(address);
        if (landing == null || landing.offset() == 0) {
            return checkPath(List.of(leg));
        }
        SuperblockCode target = requireNonNull(bySuperblock.get(landing.superblock()));
        int skipped = landing.offset();
        int end = target.exitCycles().isEmpty() ? 0 : target.exitCycles().get(0);
        // The target's own delay slots are proved on its own paths, which start with the same instructions.
        if (skipped < 0
                || skipped > end
                || !target.instructions()
                        .subList(0, skipped)
                        .equals(target.unfilled().subList(0, skipped))) {
            return List.of("a jump skips instructions of " + target.superblock() + " that it has no copy of");
        }
        List<Stretch> exits = stretches(target);
        return IntStream.range(0, exits.size())
                .mapToObj(i -> new Leg(
                        List.of(exits.get(i)),
                        target.unfilled().subList(0, target.exitCycles().get(i))))
                .flatMap(onward -> new PathChecker(hardware).problems(List.of(leg, onward)).stream())
                .findFirst()
                .orElse(List.of());
    }

    private static List<Stretch> stretches(SuperblockCode piece) {
        return piece.sequence().instrs().stream()
                .filter(instr -> instr.kind == MachineInstr.Kind.EXIT)
                .map(exit -> new Stretch(piece.sequence(), exit))
                .toList();
    }
}
