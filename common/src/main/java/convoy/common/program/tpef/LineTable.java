package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import convoy.common.codec.RecordCodec;
import convoy.common.codec.RecordIds;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a move's annotations have no room for: the whole path, the function and the calls that it was inlined at.
 *
 * @param moves for each move that has a line, in the order of the code, the position of that in {@code lines}
 */
record LineTable(List<Move.SourceLine> lines, int[] moves) {
    /** A class of its own, so that a program without lines does not load the codec. */
    private static final class Format {
        static final RecordCodec CODEC = new RecordCodec(
                1,
                new RecordIds()
                        .add(0, LineTable.class)
                        .add(1, Move.SourceLine.class)
                        .checkingNulls());
    }

    /** Empty if the annotations say all. */
    static Optional<byte[]> encode(List<Instruction> code) {
        Map<Move.SourceLine, Integer> numbers = new LinkedHashMap<>();
        int[] moves = code.stream()
                .flatMap(instruction -> instruction.moves().stream())
                .flatMap(move -> Stream.ofNullable(move.line()))
                .mapToInt(line -> numbers.computeIfAbsent(line, added -> numbers.size()))
                .toArray();
        return numbers.keySet().stream().allMatch(line -> line.function().isEmpty())
                ? Optional.empty()
                : Optional.of(Format.CODEC.encode(new LineTable(List.copyOf(numbers.keySet()), moves)));
    }

    /** The code with the table's lines, or as it is if another tool has rearranged it since the table was made. */
    static List<Instruction> apply(byte[] encoded, List<Instruction> code) {
        LineTable table = Format.CODEC.decode(encoded, LineTable.class);
        List<Instruction> result = new ArrayList<>();
        int next = 0;
        for (Instruction instruction : code) {
            List<Move> moves = new ArrayList<>();
            for (Move move : instruction.moves()) {
                Move.SourceLine noted = move.line();
                if (noted == null) {
                    moves.add(move);
                } else if (next < table.moves.length && table.line(next).line() == noted.line()) {
                    moves.add(move.withLine(table.line(next++)));
                } else {
                    return code;
                }
            }
            result.add(new Instruction(List.copyOf(moves), instruction.immediates()));
        }
        return next == table.moves.length ? result : code;
    }

    private Move.SourceLine line(int move) {
        if (moves[move] < 0 || moves[move] >= lines.size()) {
            throw new ConvoyException("a move's line is not listed");
        }
        return lines.get(moves[move]);
    }
}
