package convoy.common.job;

import convoy.common.machine.Guard;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.ObjectFile;
import convoy.common.program.Terminal;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An {@link ObjectFile} as it travels. A program has millions of moves but few terminals, so each of those is stored
 * once and the code is a run of numbers, which the coordinator reads many times faster than records.
 *
 * @param outline the object, with no instructions in its procedures
 */
public record PackedObject(
        ObjectFile outline,
        List<Terminal> terminals,
        List<Guard> guards,
        List<Move.SourceLine> lines,
        List<Instruction.LongImmediate> immediates,
        byte[] code) {
    private static final int NONE = -1;

    public static byte[] encode(ObjectFile object) {
        Table<Terminal> terminals = new Table<>();
        Table<Guard> guards = new Table<>();
        Table<Move.SourceLine> lines = new Table<>();
        Table<Instruction.LongImmediate> immediates = new Table<>();
        IntStream.Builder code = IntStream.builder();
        for (ObjectFile.Procedure procedure : object.procedures()) {
            code.add(procedure.instructions().size());
            for (Instruction instruction : procedure.instructions()) {
                code.add(instruction.moves().size())
                        .add(instruction.immediates().size());
                for (Move move : instruction.moves()) {
                    code.add(move.bus())
                            .add(guards.number(move.guard()))
                            .add(terminals.number(move.source()))
                            .add(terminals.number(move.destination()))
                            .add(move.isReturn() ? 1 : 0)
                            .add(lines.number(move.line()));
                }
                instruction.immediates().forEach(immediate -> code.add(immediates.number(immediate)));
            }
        }
        int[] numbers = code.build().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
        bytes.asIntBuffer().put(numbers);
        return JobCodec.encode(new PackedObject(
                withCode(object, List::of),
                terminals.values(),
                guards.values(),
                lines.values(),
                immediates.values(),
                bytes.array()));
    }

    public static ObjectFile decode(byte[] encoded) {
        PackedObject packed = JobCodec.decode(encoded, PackedObject.class);
        int[] numbers = new int[packed.code.length / Integer.BYTES];
        ByteBuffer.wrap(packed.code).asIntBuffer().get(numbers);
        IntBuffer code = IntBuffer.wrap(numbers);
        return withCode(packed.outline, () -> packed.readProcedure(code));
    }

    private static ObjectFile withCode(ObjectFile object, Supplier<List<Instruction>> bodies) {
        List<ObjectFile.Procedure> procedures = new ArrayList<>();
        for (ObjectFile.Procedure procedure : object.procedures()) {
            procedures.add(new ObjectFile.Procedure(
                    procedure.name(), procedure.binding(), bodies.get(), procedure.probeMap()));
        }
        return new ObjectFile(procedures, object.data(), object.aliases(), object.stackPointer(), object.debugInfo());
    }

    private List<Instruction> readProcedure(IntBuffer numbers) {
        List<Instruction> instructions = new ArrayList<>();
        for (int left = numbers.get(); left > 0; left--) {
            instructions.add(readInstruction(numbers));
        }
        return instructions;
    }

    private Instruction readInstruction(IntBuffer numbers) {
        Move[] moves = new Move[numbers.get()];
        var writes = new Instruction.LongImmediate[numbers.get()];
        for (int i = 0; i < moves.length; i++) {
            moves[i] = new Move(
                    numbers.get(),
                    optional(guards, numbers.get()),
                    terminals.get(numbers.get()),
                    terminals.get(numbers.get()),
                    numbers.get() != 0,
                    optional(lines, numbers.get()));
        }
        for (int i = 0; i < writes.length; i++) {
            writes[i] = immediates.get(numbers.get());
        }
        return new Instruction(List.of(moves), List.of(writes));
    }

    private static <T> @Nullable T optional(List<T> table, int number) {
        return number == NONE ? null : table.get(number);
    }

    /** Numbers values in the order of their first use. */
    private static final class Table<T> {
        private final Map<T, Integer> numbers = new LinkedHashMap<>();

        int number(@Nullable T value) {
            return value == null ? NONE : numbers.computeIfAbsent(value, added -> numbers.size());
        }

        List<T> values() {
            return List.copyOf(numbers.keySet());
        }
    }
}
