package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.MachineIndex;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the procedure symbols of a program decide: the name of a place, and where a run ends. */
final class Procedures {
    private static final Set<String> CALLS = Set.of("call", "callr", "calla");

    private final Program program;
    private final TreeMap<Integer, Program.CodeLabel> byAddress = new TreeMap<>();

    Procedures(Program program) {
        this.program = program;
        byAddress.put(0, new Program.CodeLabel("(unnamed)", 0));
        program.procedures().forEach(procedure -> byAddress.put(procedure.address(), procedure));
    }

    Program.CodeLabel at(int address) {
        return requireNonNull(byAddress.floorEntry(address)).getValue();
    }

    /** An instruction mixes moves of several source lines, so this names those of the moves in question, if it has any. */
    String describe(int address, Predicate<Move> inQuestion) {
        return describe(address, lines(address, inQuestion));
    }

    /** The lines of a backtrace for one frame: the inlined functions that all moves in question lie in, then the procedure. */
    List<String> frames(int address, Predicate<Move> inQuestion) {
        List<String> frames = new ArrayList<>();
        List<List<Move.SourceLine>> chains =
                lines(address, inQuestion).stream().map(Move.SourceLine::frames).toList();
        for (int depth = 0; ; depth++) {
            int outer = depth;
            List<Move.SourceLine> level = chains.stream()
                    .filter(chain -> chain.size() > outer)
                    .map(chain -> chain.get(chain.size() - 1 - outer))
                    .toList();
            if (depth == 0) {
                frames.add("in " + describe(address, level));
            } else if (level.size() == chains.size()
                    && level.stream().map(Move.SourceLine::function).distinct().count() == 1) {
                frames.add(0, "in " + level.get(0).function() + ", inlined" + spelled(level));
            } else {
                return frames;
            }
        }
    }

    private List<Move.SourceLine> lines(int address, Predicate<Move> inQuestion) {
        List<Move> moves = program.instructions().get(address).moves();
        return moves.stream()
                .filter(moves.stream().anyMatch(inQuestion) ? inQuestion : move -> true)
                .flatMap(move -> Stream.ofNullable(move.line()))
                .toList();
    }

    private String describe(int address, List<Move.SourceLine> sources) {
        return FunctionNames.readable(at(address).name()) + " at address " + address + spelled(sources);
    }

    private static String spelled(List<Move.SourceLine> sources) {
        String lines = sources.stream()
                .map(source -> source.file() + ":" + source.line())
                .distinct()
                .collect(Collectors.joining(" or "));
        return (lines.isEmpty() ? "" : " (" + lines + ")");
    }

    /** The instructions after which a run ends: the first of {@code _exit}, and the last of an entry's return. */
    boolean[] exits(MachineIndex index, OperationSet operations) {
        boolean[] exits = new boolean[program.instructions().size()];
        for (Program.CodeLabel procedure : program.procedures()) {
            if (procedure.address() < exits.length
                    && (procedure.name().equals("_exit") || procedure.name().equals("__exit"))) {
                exits[procedure.address()] = true;
            }
        }
        int delaySlots = requireNonNull(index.machine().controlUnit()).delaySlots();
        int entryEnd = Objects.requireNonNullElse(byAddress.higherKey(0), exits.length);
        for (int address = 0; address < entryEnd && address + delaySlots < exits.length; address++) {
            for (Move move : program.instructions().get(address).moves()) {
                exits[address + delaySlots] |= isReturn(index, operations, move);
            }
        }
        return exits;
    }

    static boolean isCall(Move move) {
        return move.destination() instanceof Terminal.UnitPort target
                && target.operation() != null
                && CALLS.contains(target.operation());
    }

    static boolean isJumpOrCall(Move move) {
        return isCall(move)
                || (move.destination() instanceof Terminal.UnitPort target
                        && target.operation() != null
                        && target.operation().startsWith("jump"));
    }

    static boolean isReturn(MachineIndex index, OperationSet operations, Move move) {
        return move.isReturn()
                || (move.source() instanceof Terminal.UnitPort source
                        && index.isReturnAddress(source.unit(), source.port())
                        && move.destination() instanceof Terminal.UnitPort target
                        && target.operation() != null
                        && operations
                                .find(target.operation())
                                .filter(found -> found.has(Operation.Property.BRANCH))
                                .isPresent());
    }
}
