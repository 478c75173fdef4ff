package convoy.worker.backend.lower;

import convoy.common.ConvoyException;
import convoy.common.ir.IrDetail;
import convoy.common.ir.IrType;
import convoy.common.ir.IrValue;
import convoy.common.operation.Operation;
import convoy.worker.backend.mir.Builder;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.plugin.Implementation;
import convoy.worker.backend.plugin.Target;
import convoy.worker.backend.select.Semantics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers an {@code asm} statement: an operation macro, a pseudo-operation, or assembly. */
final class OperationMacros {
    private final Lowering lowering;
    private final Builder build;
    private final IrValue statement;
    private final IrDetail.Assembly assembly;
    private final Target target;

    OperationMacros(Lowering lowering, IrValue statement) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.statement = statement;
        this.assembly = statement.detail(IrDetail.Assembly.class);
        this.target = lowering.machine.target;
    }

    Node[] lower() {
        String text = assembly.text().strip();
        if (text.isEmpty() || text.matches("(#.*\\s*)+")) {
            return barrier();
        }
        if (text.contains("->") || text.contains(";")) {
            return new AssemblyStatements(lowering, statement).lower();
        }
        return text.startsWith(".") ? pseudoOperation(text) : operation(text);
    }

    /** Empty assembly orders memory accesses and passes each input to the output that it is tied to. */
    private Node[] barrier() {
        if (assembly.sideEffects()) {
            build.append(build.graph.node(Op.SCOPE));
        }
        List<String> constraints = List.of(assembly.constraints().split(",", -1));
        List<String> passed = constraints.stream()
                .filter(each -> !each.startsWith("~") && (!each.startsWith("=") || each.contains("*")))
                .toList();
        IrType type = statement.type();
        List<Node> words = new ArrayList<>();
        for (int i = 0; i < constraints.size(); i++) {
            if (constraints.get(i).startsWith("=") && !constraints.get(i).contains("*")) {
                int tied = passed.indexOf(Integer.toString(i));
                int size = lowering.words(
                        type.kind() == IrType.Kind.STRUCT ? type.member(outputsBefore(constraints, i)) : type);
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

    private Node[] pseudoOperation(String text) {
        Node[] inputs = inputs(text);
        if (text.equals(".setjmp") && inputs.length == 1) {
            build.append(build.graph.node(Op.SAVE_CONTEXT, inputs[0], lowering.frame.returnAddress()));
        } else if (text.equals(".longjmp") && inputs.length == 2) {
            build.end(Op.LONG_JUMP, List.of(), inputs);
            build.in(build.graph.newBlock());
        } else if (text.equals(".read_sp") && lowering.words(statement.type()) == 1) {
            return new Node[] {lowering.frame.stackTop()};
        } else if (!text.startsWith(".pregion_") && !text.equals(".pointer_category")) {
            throw new ConvoyException("the pseudo-operation " + text + " is not supported");
        }
        return Collections.nCopies(lowering.words(statement.type()), build.number(0))
                .toArray(Node[]::new);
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
        if (Stream.concat(definition.inputs().stream(), definition.outputs().stream())
                .anyMatch(operand -> operand.elementCount() > 1)) {
            throw new ConvoyException("the vector operation " + shown + " is not supported");
        }
        if (definition.has(Operation.Property.CONTROL_FLOW)
                || definition.has(Operation.Property.BRANCH)
                || definition.has(Operation.Property.CALL)) {
            throw new ConvoyException(
                    "the operation " + shown + " changes the flow of control and cannot be used from C");
        }
        Node[] inputs = inputs(shown);
        int outputs = lowering.words(statement.type());
        if (inputs.length != definition.inputs().size()
                || outputs != definition.outputs().size()) {
            throw new ConvoyException(
                    "the operation " + shown + " takes " + definition.inputs().size() + " inputs and "
                            + definition.outputs().size() + " outputs of one word each, but is given " + inputs.length
                            + " and " + outputs);
        }
        MachineOp operation = lowering.machine.on(
                name,
                target.implementations(name).stream()
                        .filter(unit -> isIn(unit, place, definition))
                        .toList());
        if (operation != null) {
            return Semantics.run(build, operation, inputs);
        }
        Node[] expanded = place.isEmpty() ? new Semantics(build, lowering.machine).expand(name, inputs) : null;
        if (expanded == null) {
            throw new ConvoyException((place.isEmpty()
                            ? "no unit of the machine has"
                            : place.replace("_AS.", "no unit of the address space ")
                                    + (place.startsWith("_AS.") ? " has" : " is no unit with"))
                    + " the operation " + shown + remedy(target.implementations(name)));
        }
        return expanded;
    }

    private static String remedy(List<Implementation> units) {
        return units.isEmpty()
                ? "; add it to a unit"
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
        if (place.isEmpty()
                && memory
                && target.implementations(unit.operation()).stream()
                        .anyMatch(each -> each.space().equals(target.space(0)))) {
            return unit.space().equals(target.space(0));
        }
        if (place.isEmpty()
                && !memory
                && (!definition.properties().isEmpty()
                        || !definition.sharesStateWith().isEmpty())) {
            return unit.unit().equals(unitWithState(definition));
        }
        return place.isEmpty() || unit.unit().equals(place);
    }

    /** State lives in a unit, so all operations that share it must run on the same one. */
    private String unitWithState(Operation definition) {
        List<Implementation> units = target.implementations(definition.name());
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
            if (lowering.words(operand.type()) != 1) {
                throw new ConvoyException("operand " + (i + 1) + " of " + name + " does not fit a register");
            }
            Operation.Operand declared =
                    definition == null || i >= definition.inputs().size()
                            ? null
                            : definition.inputs().get(i);
            // Only the low byte is printed, so there is nothing to extend.
            inputs[i] = declared == null || name.equalsIgnoreCase("stdout")
                    ? lowering.word(operand)
                    : lowering.extendedWord(operand, declared.type() == Operation.OperandType.SIGNED);
        }
        return inputs;
    }
}
