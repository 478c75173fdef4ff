package convoy.backend.select;

import convoy.backend.mir.InlineAssembly;
import convoy.backend.plugin.OperationNames;
import convoy.backend.plugin.Target;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Terminal;
import convoy.common.program.legality.Legality;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The code that runs a double-precision operation on a 32-bit machine. Each argument register holds an input, or its
 * address if it has 64 bits. A 64-bit result is stored over the first input, or else at the address in a further register.
 */
public record WideOperation(InlineAssembly code) {
    private static final Pattern COMPARISON = Pattern.compile("(eq|gt|ge|lt|le)d");

    /** On 64-bit ports, the single-precision namesakes of these work on doubles. */
    private static final Pattern WIDTH_DECIDES_PRECISION = Pattern.compile("(add|sub|mul|div|eq|gt|ge|lt|le)d");

    /** An operation of one unit. */
    record Use(FunctionUnit unit, UnitOperation operation) {
        Port port(int operand) {
            return operation.portOf(operand).flatMap(unit::port).orElseThrow();
        }

        Terminal terminal(int operand) {
            Port port = port(operand);
            return new Terminal.UnitPort(unit.name(), port.name(), port.triggers() ? operation.name() : null);
        }

        /** The inputs, with the one that triggers last. */
        int[] inputsInOrder(int count) {
            return IntStream.rangeClosed(1, count)
                    .boxed()
                    .sorted(Comparator.comparing(operand -> port(operand).triggers()))
                    .mapToInt(Integer::intValue)
                    .toArray();
        }
    }

    /** Empty unless a unit has the operation, and 64-bit buses join it to 64-bit loads and stores of the stack. */
    public static Optional<WideOperation> find(Target target, String name) {
        if (target.wordBits() != Integer.SIZE) {
            return Optional.empty();
        }
        boolean little = OperationNames.of(target.machine()).littleEndian();
        List<Use> loads = onStack(target, little ? "ld64" : "ldd");
        List<Use> stores = onStack(target, little ? "st64" : "std");
        Stream<Use> namesakes = WIDTH_DECIDES_PRECISION.matcher(name).matches()
                ? uses(target, name.replaceFirst("d$", "f"))
                        .filter(use -> use.port(1).width() == Long.SIZE)
                : Stream.empty();
        return Stream.concat(uses(target, name), namesakes)
                .flatMap(use -> loads.stream()
                        .flatMap(load ->
                                stores.stream().flatMap(store -> code(target, name, use, load, store).stream())))
                .min(Comparator.comparingInt(code -> code.instructions().size()))
                .map(WideOperation::new);
    }

    private static Stream<Use> uses(Target target, String name) {
        return target.machine().functionUnits().stream()
                .flatMap(unit -> unit.operation(name).stream().map(operation -> new Use(unit, operation)));
    }

    private static List<Use> onStack(Target target, String name) {
        return uses(target, name)
                .filter(use -> target.space(0).equals(use.unit.addressSpace()))
                .toList();
    }

    private static Optional<InlineAssembly> code(Target target, String name, Use use, Use load, Use store) {
        int inputs = target.operations().find(name).orElseThrow().inputs().size();
        boolean wideInputs = !name.equals("cfd");
        int resultBits = COMPARISON.matcher(name).matches() ? 1 : name.equals("cdf") ? Float.SIZE : Long.SIZE;
        int[] arguments = Arrays.stream(target.convention().callerSaved())
                .limit(wideInputs ? inputs : inputs + 1)
                .toArray();
        if (arguments.length < (wideInputs ? inputs : inputs + 1)) {
            return Optional.empty();
        }
        List<Terminal> registers = Arrays.stream(arguments)
                .mapToObj(register -> target.network().terminal(register, null))
                .toList();
        MoveSequence moves = new MoveSequence(target, registers);

        for (int operand : use.inputsInOrder(inputs)) {
            Terminal register = registers.get(operand - 1);
            if (wideInputs) {
                moves.move(register, load.terminal(1), 1);
                moves.idle(load.operation.latency(2) - 1);
            }
            moves.move(
                    wideInputs ? load.terminal(2) : register,
                    use.terminal(operand),
                    wideInputs ? Long.SIZE : Float.SIZE);
        }
        moves.idle(use.operation.latency(inputs + 1) - 1);
        Terminal result = use.terminal(inputs + 1);
        if (resultBits == Long.SIZE) {
            Terminal address = registers.get(wideInputs ? 0 : inputs);
            for (int operand : store.inputsInOrder(2)) {
                moves.move(operand == 1 ? address : result, store.terminal(operand), operand == 1 ? 1 : Long.SIZE);
            }
        } else {
            moves.move(result, registers.get(0), resultBits);
        }
        int[] results = resultBits == Long.SIZE ? new int[0] : new int[] {arguments[0]};
        return moves.finish()
                .filter(code -> Legality.of(target.machine(), target.operations())
                        .check(InlineAssembly.START, code)
                        .isEmpty())
                .map(code -> new InlineAssembly(code, arguments, results, true));
    }
}
