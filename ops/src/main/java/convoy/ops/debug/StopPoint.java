package convoy.ops.debug;

import convoy.common.debug.DebugProcedure.Row;
import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.Program;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places at which one breakpoint stops. */
final class StopPoint {
    /** In the order of precedence. The names are the protocol's reasons for a stop. */
    enum Kind {
        LINE("breakpoint"),
        FUNCTION("function breakpoint"),
        INSTRUCTION("instruction breakpoint");

        final String reason;

        Kind(String reason) {
            this.reason = reason;
        }
    }

    final int id;
    final Kind kind;

    /** Of unoptimized code. Rows of different procedures can be equal, so these are compared by identity. */
    final Set<Row> rows = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Of optimized code: which lines the breakpoint means. It stops at the first of their moves that runs. */
    Predicate<Move.SourceLine> lines = line -> false;

    /** Where it stops whatever the line. */
    final BitSet entries = new BitSet();

    /** Everywhere that it may stop. */
    final BitSet addresses = new BitSet();

    /** By depth of the call stack, the pass through optimized code in which it last stopped. */
    final Map<Integer, Long> lastPass = new HashMap<>();

    /** The line that it is shown at, if it has one. */
    Move.@Nullable SourceLine shownAt;

    /** What must hold for it to stop, as {@link Condition} reads it; blank if nothing must. */
    String condition = "";

    private StopPoint(int id, Kind kind) {
        this.id = id;
        this.kind = kind;
    }

    boolean isPlaced() {
        return !addresses.isEmpty();
    }

    static StopPoint atAddress(int id, ProgramIndex index, long address) {
        StopPoint breakpoint = new StopPoint(id, Kind.INSTRUCTION);
        if (address >= 0 && address < index.length()) {
            breakpoint.addEntry((int) address);
        }
        return breakpoint;
    }

    /** At the line, or else at the next one of its file that has code. */
    static StopPoint atLine(int id, ProgramIndex index, Set<String> files, int wanted) {
        StopPoint breakpoint = new StopPoint(id, Kind.LINE);
        Stream<Move.SourceLine> ofRows = index.routines().stream()
                .flatMap(routine -> routine.rows().stream())
                .filter(row -> row.kind() == Row.Kind.ENTRY)
                .flatMap(row -> Stream.ofNullable(row.line()));
        Stream<Move.SourceLine> ofMoves = optimized(index)
                .boxed()
                .flatMap(address -> linesAt(index, address))
                .flatMap(line -> line.frames().stream());
        Stream.concat(ofRows, ofMoves)
                .filter(line -> files.contains(line.file()) && line.line() >= wanted)
                .min(Comparator.comparingInt(Move.SourceLine::line))
                .ifPresent(found -> {
                    Predicate<Move.SourceLine> same =
                            line -> line.line() == found.line() && files.contains(line.file());
                    breakpoint.shownAt = found;
                    for (Routine routine : index.routines()) {
                        routine.rows().stream()
                                .filter(row ->
                                        row.kind() == Row.Kind.ENTRY && row.line() != null && same.test(row.line()))
                                .forEach(row -> breakpoint.addRow(routine, row));
                    }
                    breakpoint.addMoves(index, same);
                });
        return breakpoint;
    }

    /** After the prologue of unoptimized code, at the entry of any other, and wherever the function is inlined. */
    static StopPoint atFunction(int id, ProgramIndex index, String name) {
        StopPoint breakpoint = new StopPoint(id, Kind.FUNCTION);
        Predicate<Move.SourceLine> named = line -> ("::" + line.function()).endsWith("::" + name);
        for (Program.CodeLabel procedure : index.program.procedures()) {
            if (FunctionNames.means(name, procedure.name()) && procedure.address() < index.length()) {
                breakpoint.addProcedure(index, procedure.address());
            }
        }
        for (Routine routine : index.routines()) {
            Set<Move.SourceLine> calls = new HashSet<>();
            for (Row row : routine.rows()) {
                Move.SourceLine line = row.line();
                if (line != null && line.inlinedAt() != null && named.test(line) && calls.add(line.inlinedAt())) {
                    breakpoint.addRow(routine, row);
                }
            }
        }
        breakpoint.addMoves(index, line -> line.inlinedAt() != null && named.test(line));
        return breakpoint;
    }

    private void addProcedure(ProgramIndex index, int address) {
        Routine routine = index.routineAt(address);
        Row first = routine == null
                ? null
                : routine.rows().stream()
                        .filter(row -> row.line() != null)
                        .findFirst()
                        .orElse(null);
        if (routine != null && first != null) {
            addRow(routine, first);
            shownAt = first.line();
        } else {
            addEntry(address);
        }
    }

    private void addRow(Routine routine, Row row) {
        rows.add(row);
        addresses.set(routine.address + row.offset());
    }

    private void addEntry(int address) {
        entries.set(address);
        addresses.set(address);
    }

    private void addMoves(ProgramIndex index, Predicate<Move.SourceLine> meant) {
        lines = meant;
        optimized(index)
                .filter(address -> linesAt(index, address)
                        .flatMap(line -> line.frames().stream())
                        .anyMatch(meant))
                .forEach(addresses::set);
    }

    private static IntStream optimized(ProgramIndex index) {
        return IntStream.range(0, index.length()).filter(address -> index.rowsAt(address) == null);
    }

    private static Stream<Move.SourceLine> linesAt(ProgramIndex index, int address) {
        return index.moves(address).stream().flatMap(move -> Stream.ofNullable(move.line()));
    }
}
