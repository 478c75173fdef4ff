package convoy.hardware.cosim;

import static convoy.common.testing.MachineBuilder.pipelined;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Reservations;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.sim.MemoryOperation;
import convoy.common.testing.MachineBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A program that gives every operation of a machine a table of operands. Each unit is triggered as often as its
 * pipeline allows, and its result ports are read in every cycle, so a comparison of the buses checks the timing too.
 */
final class Exercise {
    private static final int BUSES = 6;
    private static final int OPERAND_BUSES = 3;
    static final Supplier<List<Integer>> ALL =
            () -> IntStream.range(0, BUSES).boxed().toList();

    private static final String DRIVER = "driver";
    private static final int SCRATCH_UNITS = 64;

    // The first registers hold a row of the table: three operands, a divisor and a bit.
    private static final int DIVISOR = 3;
    private static final int BIT = 4;
    private static final int COLUMNS = 5;
    private static final int POINTER = 5;
    private static final int JUNK = 6;

    private final OperationSet operations;
    private final Random random = new Random(1);
    private final List<List<Move>> code = new ArrayList<>();

    private Exercise(OperationSet operations) {
        this.operations = operations;
    }

    /** What the program needs for itself. The caller adds the units to exercise, whose memory is {@code scratch}. */
    static MachineBuilder machine(int width, boolean littleEndian) {
        MachineBuilder builder =
                new MachineBuilder(width, littleEndian ? List.of(Machine.Flag.LITTLE_ENDIAN) : List.of());
        IntStream.range(0, BUSES).forEach(bus -> builder.bus(32, false, List.of()));
        builder.space("instructions", 0, 0xFFFF);
        builder.space("table", 0, 0xFFF_FFFF);
        builder.space("scratch", 0, 0xFFF);
        builder.unit(DRIVER, "table", pipelined(1, "add ld64"), ALL);
        builder.file("rf", 16, width, 3, 3, ALL);
        builder.control("bne", 0, 1, ALL);
        return builder;
    }

    static Program of(Machine machine, OperationSet operations, int rows) {
        Exercise exercise = new Exercise(operations);
        exercise.loadRow();
        machine.functionUnits().stream()
                .filter(unit -> !unit.name().equals(DRIVER))
                .forEach(exercise::trigger);
        ByteBuffer table = ByteBuffer.allocate(rows * COLUMNS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Operands operands = new Operands();
        for (int row = 0; row < rows; row++) {
            long[] values = operands.next(row);
            table.putLong(values[0]).putLong(values[1]).putLong(values[2]);
            table.putLong((values[1] & 0xFF) == 0 ? values[1] | 2 : values[1]).putLong(row / 7 % 2);
        }
        int last = exercise.code.size();
        exercise.move(last, register(POINTER), port("gcu", "in2", null));
        exercise.move(last, number(table.capacity()), port("gcu", "in3", null));
        exercise.move(last, number(0), port("gcu", "in1t", "bne"));
        return new Program(
                exercise.code.stream()
                        .map(moves -> new Instruction(moves, List.of()))
                        .toList(),
                List.of(new Program.CodeLabel("main", 0)),
                List.of(),
                List.of(new Program.DataSection("table", 0, table.capacity(), table.array(), List.of())),
                List.of(),
                null);
    }

    private void loadRow() {
        for (int column = 0; column < COLUMNS; column++) {
            int cycle = 3 * column;
            move(cycle, register(POINTER), port(DRIVER, "in1t", "ld64"));
            move(cycle + 1, port(DRIVER, "out1", null), register(column));
            move(cycle + 1, number(Long.BYTES), port(DRIVER, "in2", null));
            move(cycle + 1, register(POINTER), port(DRIVER, "in1t", "add"));
            move(cycle + 2, port(DRIVER, "out1", null), register(POINTER));
        }
    }

    private void trigger(FunctionUnit unit) {
        record Started(String name, int cycle) {}
        Reservations reservations = new Reservations(unit);
        List<UnitOperation> order = new ArrayList<>(unit.operations());
        order.addAll(unit.operations());
        Collections.shuffle(order, random);
        List<Started> started = new ArrayList<>();
        int first = code.size();
        int cycle = first;
        int end = first;
        for (UnitOperation operation : order) {
            int inputs =
                    operations.find(operation.name()).orElseThrow().inputs().size();
            // The operands that the trigger's cycle has no bus for come before it.
            int now = IntStream.iterate(cycle + (inputs - 1) / OPERAND_BUSES, later -> later + 1)
                    .filter(later -> started.stream()
                            .allMatch(each ->
                                    reservations.collision(each.name, operation.name(), later - each.cycle) == null))
                    .findFirst()
                    .orElseThrow();
            int rotation = random.nextInt(4) == 0 ? 1 : 0;
            for (int i = 0; i < inputs; i++) {
                String port = operation.portOf(i + 1).orElseThrow();
                move(
                        now - i / OPERAND_BUSES,
                        operand(operation.name(), i, rotation),
                        port(unit.name(), port, port.equals("in1t") ? operation.name() : null));
            }
            started.add(new Started(operation.name(), now));
            cycle = now + 1;
            end = Math.max(end, now + operation.duration());
        }
        List<String> results = unit.ports().stream()
                .filter(port -> port.outputSocket() != null)
                .map(port -> port.name())
                .toList();
        int readers = Math.min(results.size(), BUSES - OPERAND_BUSES);
        for (int at = first; at <= end; at++) {
            for (int i = 0; i < readers; i++) {
                move(at, port(unit.name(), results.get((at * readers + i) % results.size()), null), register(JUNK + i));
            }
        }
    }

    /** Whatever would be a runtime error is avoided. */
    private Terminal operand(String operation, int index, int rotation) {
        MemoryOperation access = MemoryOperation.named(operation);
        if (access != null && index < (access.indexed() ? 2 : 1)) {
            int alignment = access.littleEndian() ? access.units() : Math.min(access.units(), 4);
            return number((long) alignment * random.nextInt(SCRATCH_UNITS / alignment));
        }
        if (operation.endsWith("_init") || (operation.startsWith("at_") && index == 0)) {
            return number(index == 0 ? 8L * random.nextInt(8) : 4);
        }
        if (index == 1 && operation.matches("(div|mod|rem)u?(64)?|lmbd")) {
            return register(operation.equals("lmbd") ? BIT : DIVISOR);
        }
        return register(operation.startsWith("rt") ? BIT : (index + rotation) % 3);
    }

    private void move(int cycle, Terminal source, Terminal destination) {
        while (code.size() <= cycle) {
            code.add(new ArrayList<>());
        }
        code.get(cycle).add(new Move(code.get(cycle).size(), null, source, destination));
    }

    private static Terminal register(int index) {
        return new Terminal.Register("rf", index);
    }

    private static Terminal number(long value) {
        return new Terminal.ShortImmediate(new Constant.Literal(value));
    }

    private static Terminal port(String unit, String port, String operation) {
        return new Terminal.UnitPort(unit, port, operation);
    }
}
