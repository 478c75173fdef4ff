package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lines of a source file, written {@code FILE:LINE} or {@code FILE:FIRST-LAST}, and the code that they became. */
record LineRange(String file, int first, int last) {
    private static final Pattern SYNTAX = Pattern.compile("(?:\\./)*(.+):(\\d{1,9})(?:-(\\d{1,9}))?");

    static Optional<LineRange> parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int first = Integer.parseInt(requireNonNull(parts.group(2)));
        String last = parts.group(3);
        return Optional.of(
                new LineRange(requireNonNull(parts.group(1)), first, last == null ? first : Integer.parseInt(last)));
    }

    /**
     * The instructions in which most moves with a line have one of these, so that a move hoisted into a neighbouring loop
     * does not bring that loop in. An instruction without lines goes with the one before it.
     */
    BitSet instructions(Program program) {
        ProcedureMap procedures = new ProcedureMap(program);
        BitSet inside = new BitSet();
        for (int address = 0; address < program.instructions().size(); address++) {
            List<Move> lined = program.instructions().get(address).moves().stream()
                    .filter(move -> move.line() != null)
                    .toList();
            inside.set(
                    address,
                    lined.isEmpty()
                            ? procedures.at(address).address() < address && inside.get(address - 1)
                            : 2 * lined.stream().filter(this::holds).count() > lined.size());
        }
        return inside;
    }

    /** The instructions in which one of these lines calls or jumps. */
    BitSet callSites(Program program, String controlUnit) {
        BitSet sites = new BitSet();
        for (int address = 0; address < program.instructions().size(); address++) {
            for (Move move : program.instructions().get(address).moves()) {
                if (move.destination() instanceof Terminal.UnitPort port
                        && port.operation() != null
                        && port.unit().equals(controlUnit)
                        && holds(move)) {
                    sites.set(address);
                }
            }
        }
        return sites;
    }

    boolean hasCodeIn(Program program) {
        return program.instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .anyMatch(this::holds);
    }

    /** What is inlined into a line is part of it. */
    private boolean holds(Move move) {
        for (Move.SourceLine frame = move.line(); frame != null; frame = frame.inlinedAt()) {
            if (frame.line() >= first && frame.line() <= last && isNamed(frame.file())) {
                return true;
            }
        }
        return false;
    }

    private boolean isNamed(String path) {
        return ("/" + path).endsWith("/" + file) || file.endsWith("/" + path);
    }
}
