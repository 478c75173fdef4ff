package convoy.backend.verify;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.Call;
import convoy.backend.mir.Effect;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.Label;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the MIR nodes of one superblock on symbols. This is the reference of the whole proof.
 *
 * <p>It requires the nodes in their order, and reads no home and no machine instruction. A value from an earlier
 * superblock is a symbol of its own. So is each result of an operation with an effect, which tells two loads from one
 * address apart.
 */
final class MirRun {
    /** An operation with an effect, which the machine instructions must do with the same inputs and condition. */
    record Action(MachineOp operation, Effect effect, Term[] inputs, Term condition, Term[] outputs) {}

    /** In the order of the nodes. */
    final List<Action> actions = new ArrayList<>();

    Term stackPointer;

    private final FunctionFacts function;
    private final FunctionPlan plan;
    private final Convention convention;
    private final Terms terms;
    private final Map<Node, Term[]> values = new HashMap<>();

    MirRun(FunctionFacts function, Term stackPointer) {
        this.function = function;
        this.stackPointer = stackPointer;
        plan = function.plan;
        convention = function.convention;
        terms = function.terms;
    }

    Term valueOf(Node node) {
        Term[] known = values.get(node);
        if (known != null) {
            return known[0];
        }
        return switch (node.op) {
            case CONST -> terms.number(node.number);
            case SYMBOL -> terms.symbol(node.detail(GlobalSymbol.class).name(), node.number);
            case FRAME -> function.frame.address(node);
            case LABEL ->
                function.algebra.codeAddress(
                        new CodeAddresses.Place(function.superblockAt(node.detail(Label.class)), 0));
            case ENTRY_STACK -> function.onEntry(convention.stackPointer());
            case HOLD -> valueOf(node.input(0));
            default -> terms.of("Node", node.id);
        };
    }

    void run(Node node) {
        long outgoing = plan.frame().outgoingBytes();
        switch (node.op) {
            case PARAMETER -> define(node, function.onEntry(convention.arguments()[(int) node.number]));
            case RETURN_ADDRESS -> define(node, function.onEntry(convention.returnAddress()));
            case RESULT -> define(node, result(node));
            case GET_STACK -> define(node, terms.offset(stackPointer, outgoing));
            case SET_STACK -> stackPointer = terms.offset(valueOf(node.input(0)), node.number == 0 ? -outgoing : 0);
            case SAVE_CONTEXT -> {
                Term buffer = valueOf(node.input(0));
                store(word(buffer, 0), valueOf(node.input(1)));
                store(word(buffer, 1), function.onEntry(convention.stackPointer()));
                store(word(buffer, 2), function.onEntry(convention.framePointer()));
            }
            case SELECT ->
                define(
                        node,
                        terms.choice(
                                terms.test(valueOf(node.input(0)), false),
                                valueOf(node.input(1)),
                                valueOf(node.input(2))));
            case CALL -> {
                int first = 1 + function.argumentRegisters(node).length;
                for (int i = first; i < node.inputs.length; i++) {
                    store(function.frame.outgoing(stackPointer, i - (long) first), valueOf(node.input(i)));
                }
            }
            case ENTRY_STACK, HOLD, SCOPE -> {}
            default -> values.put(node, operate(node));
        }
    }

    private void define(Node node, Term value) {
        values.put(node, new Term[] {value});
    }

    private Term result(Node node) {
        Node source = node.input(0);
        int index = (int) node.number;
        if (source.op != Op.CALL) {
            return requireNonNull(values.get(source))[index];
        }
        int inRegisters = function.resultRegisters(source.detail(Call.class)).length;
        return index < inRegisters
                ? function.resultOf(source, index)
                : load(function.frame.outgoing(stackPointer, index - (long) inRegisters));
    }

    private Term[] operate(Node node) {
        MachineOp operation = plan.machine.of(node);
        Term[] inputs = new Term[node.inputs.length - (node.guarded ? 1 : 0)];
        Arrays.setAll(inputs, i -> valueOf(node.input(i)));
        // A fused load or store is a machine operation that has an access.
        Effect effect = node.access == null
                ? node.effect()
                : node.access.isVolatile() ? Effect.ORDERED : operation.outputs() > 0 ? Effect.READS : Effect.WRITES;
        if (effect == Effect.NONE) {
            return function.algebra.apply(operation, inputs);
        }
        Term condition =
                node.guarded ? terms.test(valueOf(node.input(inputs.length)), node.guardInverted) : terms.always;
        return act(operation, effect, condition, inputs);
    }

    /** The address of a word of a {@code setjmp} buffer. */
    Term word(Term buffer, int index) {
        return terms.offset(buffer, (long) index * plan.machine.target.wordBytes());
    }

    Term load(Term address) {
        return act(function.loadWord, Effect.READS, terms.always, address)[0];
    }

    private void store(Term address, Term value) {
        act(function.storeWord, Effect.WRITES, terms.always, address, value);
    }

    private Term[] act(MachineOp operation, Effect effect, Term condition, Term... inputs) {
        Term[] outputs = new Term[operation.outputs()];
        Arrays.setAll(outputs, unused -> terms.fresh("Result of " + operation));
        actions.add(new Action(operation, effect, inputs, condition, outputs));
        return outputs;
    }
}
