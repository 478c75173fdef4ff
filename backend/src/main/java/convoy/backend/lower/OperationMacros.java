package convoy.backend.lower;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Builder;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Target;
import convoy.backend.select.Semantics;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import convoy.common.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lowers an {@code asm} statement: an operation macro, a pseudo-operation, or assembly. */
final class OperationMacros {
    private final Lowering lowering;
    private final Builder build;
    private final IrValue statement;
    private final IrDetail.Assembly assembly;
    private final Constraints constraints;
    private final AssemblyOperands operands;
    private final Target target;

    OperationMacros(Lowering lowering, IrValue statement) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.statement = statement;
        this.assembly = statement.detail(IrDetail.Assembly.class);
        this.constraints = Constraints.parse(assembly.constraints());
        this.operands = new AssemblyOperands(lowering, statement.type());
        this.target = lowering.machine.target;
    }

    Node[] lower() {
        String text = assembly.text().strip();
        boolean blank = text.isEmpty() || text.matches("(#.*\\s*)+");
        if (blank && !constraints.namesRegisters()) {
            return barrier();
        }
        if (blank || text.contains("->") || text.contains(";")) {
            return instructions(blank ? "" : assembly.text());
        }
        return text.startsWith(".") ? PseudoOperations.lower(lowering, statement, text, inputs(text)) : operation(text);
    }

    private Node[] instructions(String text) {
        if (constraints.operands().stream().anyMatch(each -> each.contains("*"))) {
            throw AssemblyStatements.error("an operand in memory is not supported; pass its address with \"r\"");
        }
        if (!operands.outputTypes().stream().allMatch(operands::fitsRegister)
                || !statement.operands().stream().allMatch(operand -> operands.fitsRegister(operand.type()))) {
            throw AssemblyStatements.error("each operand must fit one register");
        }
        List<Node> inputs = IntStream.range(0, statement.operands().size())
                .mapToObj(i -> operands.word(
                        statement.operand(i),
                        Constraints.isImmediate(constraints.inputs().get(i))))
                .toList();
        return operands.unpacked(new AssemblyStatements(lowering, text, constraints, inputs).lower());
    }

    /** Empty assembly orders memory accesses and passes each input to the output that it is tied to. */
    private Node[] barrier() {
        if (assembly.sideEffects() || constraints.clobbersMemory()) {
            build.append(build.function.node(Op.SCOPE));
        }
        List<String> all = constraints.operands();
        List<String> passed = all.stream()
                .filter(each -> !each.startsWith("=") || each.contains("*"))
                .toList();
        IrType type = statement.type();
        List<Node> words = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).startsWith("=") && !all.get(i).contains("*")) {
                int tied = passed.indexOf(Integer.toString(i));
                int size =
                        lowering.words(type.kind() == IrType.Kind.STRUCT ? type.member(outputsBefore(all, i)) : type);
                Node[] value = tied < 0 ? new Node[0] : lowering.value(statement.operand(tied));
                IntStream.range(0, size)
                        .forEach(word -> words.add(word < value.length ? value[word] : build.number(0)));
            }
        }
        return words.toArray(Node[]::new);
    }

    private static int outputsBefore(List<String> constraints, int index) {
        return (int) constraints.subList(0, index).stream()
                .filter(each -> !each.contains("*"))
                .count();
    }

    /** The text is {@code OP}, {@code unit.OP} or {@code _AS.space.OP}. */
    private Node[] operation(String text) {
        int dot = text.lastIndexOf('.');
        String shown = text.substring(dot + 1);
        String name = shown.toLowerCase(Locale.ROOT);
        String place = text.substring(0, Math.max(dot, 0));
        Operation definition = target.operations()
                .find(name)
                .orElseThrow(() -> new ConvoyException(
                        "the operation " + shown + " is unknown; put its .opp file on the operation search path"));
        if (!definition.lanesFit(target.wordBits())) {
            throw new ConvoyException("the vector operation " + shown
                    + " is not supported: its lanes do not fit a word of " + target.wordBits() + " bits");
        }
        if (definition.has(Operation.Property.CONTROL_FLOW)
                || definition.has(Operation.Property.BRANCH)
                || definition.has(Operation.Property.CALL)) {
            throw new ConvoyException(
                    "the operation " + shown + " changes the flow of control and cannot be used from C");
        }
        Node[] inputs = inputs(shown);
        int outputs = operands.outputTypes().size();
        if (!operands.outputTypes().stream().allMatch(operands::fitsRegister)) {
            throw new ConvoyException("an output of " + shown + " does not fit a register");
        }
        if (inputs.length != definition.inputs().size()
                || outputs != definition.outputs().size()) {
            throw new ConvoyException(
                    "the operation " + shown + " takes " + definition.inputs().size() + " inputs and "
                            + definition.outputs().size() + " outputs of one word each, but is given " + inputs.length
                            + " and " + outputs);
        }
        List<Implementation> units = target.implementations(name).stream()
                .filter(unit -> isIn(unit, place, definition))
                .toList();
        // The result must not depend on whether the scheduler picks a unit whose narrow ports cut it.
        List<Implementation> wide =
                units.stream().filter(Implementation::fullWidth).toList();
        MachineOp operation = lowering.machine.on(name, wide.isEmpty() ? units : wide);
        Node[] placed = throughNamedRegisters(inputs, constraints.inputs());
        Node[] results = operation != null
                ? Semantics.run(build, withStatementsEffects(operation), placed)
                : place.isEmpty()
                        ? new Semantics(build, lowering.machine, this::withStatementsEffects).expand(name, placed)
                        : null;
        if (results == null && target.operations().emulated().contains(name)) {
            throw new ConvoyException(
                    "--emulate names " + name + ", but its macro cannot be built from other operations");
        }
        if (results == null && target.implementations(name).isEmpty()) {
            target.obstacle(name).ifPresent(obstacle -> {
                throw new ConvoyException("the operation " + shown + " cannot be used: " + obstacle);
            });
        }
        if (results == null) {
            throw new ConvoyException((place.isEmpty()
                            ? "no unit of the machine has"
                            : place.replace("_AS.", "no unit of the address space ")
                                    + (place.startsWith("_AS.") ? " has" : " is no unit with"))
                    + " the operation " + shown + remedy(name, target.implementations(name)));
        }
        return operands.unpacked(throughNamedRegisters(results, constraints.outputs()));
    }

    private MachineOp withStatementsEffects(MachineOp operation) {
        return assembly.sideEffects() || constraints.clobbersMemory()
                ? operation.ordered(constraints.clobbersMemory())
                : operation;
    }

    /** The same values, after each has been in the register that its constraint names, if it names one. */
    private Node[] throughNamedRegisters(Node[] values, List<String> wanted) {
        List<Integer> named = IntStream.range(0, Math.min(values.length, wanted.size()))
                .filter(i -> constraints.register(wanted.get(i)) != null)
                .boxed()
                .toList();
        if (named.isEmpty()) {
            return values;
        }
        List<String> registers = named.stream()
                .map(i -> requireNonNull(constraints.register(wanted.get(i))))
                .toList();
        List<Node> inputs = named.stream().map(i -> values[i]).toList();
        Node[] passed = new AssemblyStatements(lowering, "", Constraints.through(registers), inputs).lower();
        Node[] result = values.clone();
        for (int i = 0; i < passed.length; i++) {
            result[named.get(i)] = passed[i];
        }
        return result;
    }

    private static String remedy(String name, List<Implementation> units) {
        return units.isEmpty()
                ? "; add it to a unit" + (name.equalsIgnoreCase("stdout") ? ", or print with putchar" : "")
                : units.stream().map(Implementation::unit).collect(Collectors.joining(", ", "; it is in ", ""));
    }

    private boolean isIn(Implementation unit, String place, Operation definition) {
        if (place.startsWith("_AS.")) {
            String space = place.substring("_AS.".length());
            return unit.space()
                    .equals(space.matches("#\\d{1,9}") ? target.space(Integer.parseInt(space.substring(1))) : space);
        }
        boolean memory =
                definition.has(Operation.Property.READS_MEMORY) || definition.has(Operation.Property.WRITES_MEMORY);
        if (!place.isEmpty()) {
            return unit.unit().equals(place);
        }
        List<Implementation> units = target.implementations(definition.name());
        if (memory && units.stream().anyMatch(each -> each.space().equals(target.space(0)))) {
            units = units.stream()
                    .filter(each -> each.space().equals(target.space(0)))
                    .toList();
        }
        boolean anyUnit = memory
                ? definition.sharesStateWith().isEmpty() && !definition.has(Operation.Property.SIDE_EFFECTS)
                : definition.isPure();
        return anyUnit ? units.contains(unit) : unit.unit().equals(unitWithState(definition, units));
    }

    /** State lives in a unit, so all operations that share it must run on the same one. */
    private String unitWithState(Operation definition, List<Implementation> units) {
        return units.stream()
                .filter(unit -> definition.sharesStateWith().stream()
                        .map(target::implementations)
                        .allMatch(others -> others.isEmpty()
                                || others.stream()
                                        .anyMatch(other -> other.unit().equals(unit.unit()))))
                .findFirst()
                .orElse(units.get(0))
                .unit();
    }

    private Node[] inputs(String name) {
        Operation definition =
                target.operations().find(name.toLowerCase(Locale.ROOT)).orElse(null);
        Node[] inputs = new Node[statement.operands().size()];
        for (int i = 0; i < inputs.length; i++) {
            IrValue operand = statement.operand(i);
            if (!operands.fitsRegister(operand.type())) {
                throw new ConvoyException("operand " + (i + 1) + " of " + name + " does not fit a register");
            }
            Operation.Operand declared =
                    definition == null || i >= definition.inputs().size()
                            ? null
                            : definition.inputs().get(i);
            // Only the low byte is printed, so there is nothing to extend.
            inputs[i] = declared == null || name.equalsIgnoreCase("stdout")
                    ? lowering.word(operand)
                    : operands.word(
                            operand, declared.type() == Operation.OperandType.SIGNED && declared.elementCount() == 1);
        }
        return inputs;
    }
}
