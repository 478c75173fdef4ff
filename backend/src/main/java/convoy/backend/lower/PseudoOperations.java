package convoy.backend.lower;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrValue;
import java.util.Collections;
import java.util.List;

/** Lowers the {@code asm} statements that begin with a dot, by which oacc's start-up code and libraries reach the stack. */
final class PseudoOperations {
    private PseudoOperations() {}

    /** Only the text's first word counts; the rest shows the operands. */
    static Node[] lower(Lowering lowering, IrValue statement, String text, Node[] inputs) {
        Builder build = lowering.build;
        String name = text.split("[^.\\w]", 2)[0];
        int outputs = lowering.words(statement.type());
        switch (name) {
            case ".setjmp" -> {
                require(inputs.length == 1, name, "one input");
                build.append(build.function.node(Op.SAVE_CONTEXT, inputs[0], lowering.frame.returnAddress()));
            }
            case ".longjmp" -> {
                require(inputs.length == 2, name, "two inputs");
                build.end(Op.LONG_JUMP, List.of(), inputs);
                build.in(build.function.newBlock());
            }
            case ".read_sp" -> {
                require(outputs == 1, name, "one output");
                return new Node[] {lowering.frame.stackTop()};
            }
            case ".write_sp" -> {
                require(inputs.length == 1 && outputs == 0, name, "one input");
                lowering.frame.setStackTop(inputs[0]);
            }
            case ".return_to" -> {
                require(inputs.length == 1 && outputs == 0, name, "one input");
                enterForGood(build, inputs[0]);
            }
            case ".pointer_category" -> {
                require(inputs.length > 0 && outputs <= 1, name, "the pointer as its last input and its only output");
                return outputs == 0 ? new Node[0] : new Node[] {inputs[inputs.length - 1]};
            }
            // The linker has replaced those that have no operands.
            case ".call_global_ctors", ".call_global_dtors" -> require(false, name, "no operands");
            default -> {
                if (!name.startsWith(".pregion_")) {
                    throw new ConvoyException("the pseudo-operation " + text + " is not supported");
                }
            }
        }
        return Collections.nCopies(outputs, build.number(0)).toArray(Node[]::new);
    }

    /** In oacc the address is also left as the return address, so a function that returns starts again. */
    private static void enterForGood(Builder build, Node address) {
        Block again = build.function.newBlock();
        build.jump(again);
        build.in(again).call(address, new Call(0, 0, false, false, null), List.of());
        build.jump(again);
        build.in(build.function.newBlock());
    }

    private static void require(boolean met, String name, String operands) {
        if (!met) {
            throw new ConvoyException("the pseudo-operation " + name + " takes " + operands);
        }
    }
}
