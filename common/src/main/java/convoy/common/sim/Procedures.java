package convoy.common.sim;

import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names the places of a program in messages, by their procedures and source lines. */
final class Procedures {

    private final Program program;
    private final ProcedureMap map;

    Procedures(Program program) {
        this.program = program;
        map = new ProcedureMap(program);
    }

    Program.CodeLabel at(int address) {
        return map.at(address);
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
}
