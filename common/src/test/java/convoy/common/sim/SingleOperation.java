package convoy.common.sim;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.asm.Assembler;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs operations on a one-bus machine that is made to have them. */
public final class SingleOperation {
    private SingleOperation() {}

    /** A unit {@code u} with the operations, on ports {@code i1} (the trigger), {@code i2}, ... and {@code o1}, ... */
    public static Machine machine(int width, List<Operation> operations) {
        List<Port> ports = new ArrayList<>();
        for (int i = 1; i <= 9; i++) {
            ports.add(new Port("i" + i, "in", null, width, i == 1, i == 1, false));
            ports.add(new Port("o" + i, null, "out", width, false, false, false));
        }
        Map<Boolean, List<UnitOperation>> byControl = operations.stream()
                .collect(Collectors.partitioningBy(
                        operation -> operation.has(Operation.Property.CONTROL_FLOW),
                        Collectors.mapping(SingleOperation::bound, Collectors.toList())));
        Port returnAddress = new Port("ra", "in", "out", width, false, false, false);
        return new Machine(
                Set.of(Machine.Flag.LITTLE_ENDIAN),
                List.of(new Bus("B", width, List.of(), true, false, List.of("s"), width, false)),
                List.of(
                        new Socket("in", Socket.Direction.INPUT, List.of("B")),
                        new Socket("out", Socket.Direction.OUTPUT, List.of("B"))),
                List.of(),
                List.of(new FunctionUnit("u", ports, byControl.get(false), "data")),
                List.of(),
                List.of(
                        new AddressSpace("data", 8, 0, 255, true, List.of()),
                        new AddressSpace("code", 8, 0, 65535, true, List.of())),
                new ControlUnit(
                        new FunctionUnit("gcu", ports, byControl.get(true), "code"),
                        List.of(returnAddress),
                        "ra",
                        1,
                        1),
                List.of(),
                List.of(new Template("no_limm", List.of())),
                List.of());
    }

    private static UnitOperation bound(Operation operation) {
        int inputs = operation.inputs().size();
        int operands = inputs + operation.outputs().size();
        return new UnitOperation(
                operation.name(),
                IntStream.rangeClosed(1, operands)
                        .mapToObj(i -> new UnitOperation.Binding(i, i <= inputs ? "i" + i : "o" + (i - inputs)))
                        .toList(),
                List.of(),
                IntStream.rangeClosed(1, inputs)
                        .mapToObj(i -> new UnitOperation.OperandUse(i, 0, 1))
                        .toList(),
                IntStream.rangeClosed(inputs + 1, operands)
                        .mapToObj(i -> new UnitOperation.OperandUse(i, 0, 1))
                        .toList());
    }

    /** The value on the bus in each cycle. */
    static List<Long> trace(int width, OperationSet operations, String text) {
        Machine machine = machine(width, operations.all());
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        new Simulator(machine, operations, Assembler.assemble("p", text, machine, operations))
                .busTrace(trace)
                .translateAfter(1)
                .maxCycles(1000)
                .run();
        return trace.toString(StandardCharsets.UTF_8)
                .lines()
                .map(line -> Long.parseUnsignedLong(line.substring(line.indexOf(',') + 1), 16))
                .toList();
    }
}
