package convoy.backend.lower;

import convoy.backend.mir.Access;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.llvm.Atomics;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A caller's side of the calling convention. */
final class CallLowering {
    private final Lowering lowering;
    private final Builder build;
    private final Intrinsics intrinsics;

    CallLowering(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.intrinsics = new Intrinsics(lowering);
    }

    Node[] lower(IrValue call) {
        IrDetail.Call facts = call.detail(IrDetail.Call.class);
        IrValue callee = call.operand(call.operands().size() - 1);
        String name = callee.opcode() == IrOpcode.GLOBAL
                ? callee.detail(IrDetail.Global.class).name()
                : "";
        if (name.startsWith("llvm.")) {
            return intrinsics.lower(name, call);
        }
        if (name.equals(Atomics.FENCE)) {
            Fences.lower(build, lowering.machine.target.machine());
            return new Node[0];
        }
        List<Node> words = new ArrayList<>();
        int fixedWords = 0;
        for (int i = 0; i < facts.byValueSizes().length; i++) {
            IrValue argument = call.operand(i);
            Node[] value = facts.byValueSizes()[i] < 0
                    ? lowering.value(argument)
                    : new Node[] {copy(argument, facts.byValueSizes()[i], facts.alignments()[i])};
            boolean fixed = i < facts.fixedArguments();
            Collections.addAll(words, fixed ? value : lowering.frame.inMemoryOrder(value, argument.type()));
            fixedWords += fixed ? value.length : 0;
        }
        Call shape = new Call(fixedWords, lowering.words(call.type()), false, facts.returnsTwice(), null);
        Node[] results = build.call(lowering.word(callee), shape, words);
        if (call.type().isScalar() && call.type().bits() == 1) {
            results[0].zeros = build.word.unsigned(~1L);
        }
        return results;
    }

    private Node copy(IrValue pointer, long size, int alignment) {
        int slotAlignment = Math.max(alignment, build.word.bytes());
        Node slot = build.function.constant(Op.FRAME, 0, build.function.newSlot(size, slotAlignment));
        MemoryLowering memory = lowering.memory;
        memory.copy(
                "memcpy",
                new MemoryLowering.Operand(slot, memory.word(Access.Origin.UNKNOWN)),
                memory.operand(pointer, alignment, false),
                build.number(size));
        return slot;
    }
}
