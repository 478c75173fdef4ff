package convoy.explore.profile;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells what an address stands for in the source: a chain of frames, from its procedure to the innermost inlined call. */
final class Places {
    /** The file is empty if there is no debug information. */
    record Function(String name, String file) {}

    /** Line 0 is none. */
    record Line(String file, int number) {
        static final Line NONE = new Line("", 0);

        @Override
        public String toString() {
            return file + ":" + number;
        }
    }

    record Frame(Function function, Line line) {}

    final Overloads overloads;

    private final Program program;
    private final ProcedureMap procedures;
    private final Map<Integer, Function> functions = new HashMap<>();
    private final Map<Integer, List<List<Frame>>> chains = new HashMap<>();

    Places(Program program) {
        this.program = program;
        overloads = new Overloads(program);
        procedures = new ProcedureMap(program);
    }

    String symbolAt(int address) {
        return procedures.at(address).name();
    }

    int entryOf(int address) {
        return procedures.at(address).address();
    }

    /** That of the procedure. */
    Function functionAt(int address) {
        return functions.computeIfAbsent(
                entryOf(address),
                entry -> Stream.iterate(entry, next -> isIn(entry, next), next -> next + 1)
                        .flatMap(next -> lined(next).stream())
                        .map(move -> requireNonNull(move.line()).frames())
                        .map(frames -> frames.get(frames.size() - 1))
                        .filter(outermost -> !outermost.function().isEmpty())
                        .map(outermost -> new Function(overloads.nameOf(outermost), outermost.file()))
                        .findFirst()
                        .orElseGet(() -> new Function(overloads.nameOfProcedure(symbolAt(entry)), "")));
    }

    /** Divides an instruction's cycles evenly among its moves, since they may come from several lines. Nothing is lost. */
    Map<List<Frame>, Long> divide(int address, long cycles) {
        List<List<Frame>> ofMoves = chainsAt(address);
        Map<List<Frame>, Long> shares = new LinkedHashMap<>();
        for (int i = 0; i < ofMoves.size(); i++) {
            long share = (cycles + ofMoves.size() - 1 - i) / ofMoves.size();
            if (share > 0) {
                shares.merge(ofMoves.get(i), share, Long::sum);
            }
        }
        return shares;
    }

    /** The chain of the call or jump at an address. */
    List<Frame> ofCall(int address) {
        return lined(address).stream()
                .filter(move -> move.operation()
                        .filter(name -> name.startsWith("call") || name.startsWith("jump"))
                        .isPresent())
                .findFirst()
                .map(move -> chain(address, move))
                .orElseGet(() -> chainsAt(address).get(0));
    }

    /** An instruction without lines mostly waits for the one before it, or else is part of the prologue. */
    private List<List<Frame>> chainsAt(int address) {
        if (!chains.containsKey(address)) {
            int entry = entryOf(address);
            List<List<Frame>> latest = Stream.iterate(entry, next -> isIn(entry, next), next -> next + 1)
                    .flatMap(next -> lined(next).stream())
                    .map(move -> chain(entry, move).subList(0, 1))
                    .limit(1)
                    .toList();
            if (latest.isEmpty()) {
                latest = List.of(List.of(new Frame(functionAt(entry), Line.NONE)));
            }
            for (int next = entry; isIn(entry, next); next++) {
                List<Move> moves = lined(next);
                if (!moves.isEmpty()) {
                    latest = moves.stream().map(move -> chain(entry, move)).toList();
                }
                chains.put(next, latest);
            }
        }
        return requireNonNull(chains.get(address));
    }

    private List<Frame> chain(int address, Move move) {
        List<Move.SourceLine> outward = requireNonNull(move.line()).frames();
        List<Frame> chain = new ArrayList<>();
        for (int i = outward.size() - 1; i >= 0; i--) {
            Move.SourceLine line = outward.get(i);
            chain.add(new Frame(
                    chain.isEmpty() ? functionAt(address) : new Function(overloads.nameOf(line), line.file()),
                    new Line(line.file(), line.line())));
        }
        return chain;
    }

    private boolean isIn(int entry, int address) {
        return address < program.instructions().size() && entryOf(address) == entry;
    }

    private List<Move> lined(int address) {
        return program.instructions().get(address).moves().stream()
                .filter(move -> move.line() != null)
                .toList();
    }
}
