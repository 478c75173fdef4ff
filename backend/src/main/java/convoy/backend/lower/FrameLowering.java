package convoy.backend.lower;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Access;
import convoy.backend.mir.Builder;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function's side of the calling convention, and its stack objects. */
final class FrameLowering {
    private final Lowering lowering;
    private final Builder build;
    private final MirFunction function;
    private final Convention convention;
    private int stackParameters;
    private @Nullable Node returnAddress;

    FrameLowering(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.function = lowering.function;
        this.convention = lowering.machine.target.convention();
    }

    /** Defines the parameters. Those on the stack are read at once, before a result can overwrite them. */
    void enter(Map<IrValue, Node[]> values) {
        returnAddress = build.append(function.node(Op.RETURN_ADDRESS));
        int position = 0;
        for (IrValue parameter : lowering.irFunction.parameters()) {
            Node[] words = new Node[lowering.words(parameter.type())];
            for (int i = 0; i < words.length; i++, position++) {
                words[i] = position < convention.arguments().length
                        ? build.append(function.node(Op.PARAMETER, position, null))
                        : build.load(incoming(stackParameters++), lowering.memory.word(Access.Origin.UNKNOWN));
            }
            values.put(parameter, words);
        }
        for (IrValue parameter : lowering.irFunction.parameters()) {
            if (function.inSourceOrder
                    && parameter.detail(IrDetail.Parameter.class).indirect()) {
                recordAddress(parameter, lowering.word(parameter));
            }
        }
    }

    /** Keeps in the frame the address of an object that lies elsewhere, for a debugger to find. */
    private void recordAddress(IrValue object, Node address) {
        FrameSlot slot = function.newSlot(function.word.bytes(), function.word.bytes());
        build.store(function.constant(Op.FRAME, 0, slot), address, lowering.memory.word(Access.Origin.UNKNOWN));
        function.stackObjects.put(object, new MirFunction.StackObject(slot, true));
    }

    Node returnAddress() {
        return requireNonNull(returnAddress);
    }

    private Node incoming(int index) {
        return function.constant(Op.FRAME, (long) index * function.word.bytes(), FrameSlot.INCOMING);
    }

    void leave(Node[] results) {
        int inRegisters = Math.min(results.length, convention.results().length);
        for (int i = inRegisters; i < results.length; i++) {
            build.store(incoming(i - inRegisters), results[i], lowering.memory.word(Access.Origin.UNKNOWN));
        }
        Node[] inputs = new Node[inRegisters + 1];
        Arrays.setAll(inputs, i -> i == 0 ? returnAddress() : results[i - 1]);
        build.end(Op.RETURN, List.of(), inputs);
    }

    Node allocate(IrValue alloca) {
        IrDetail.Alloca shape = alloca.detail(IrDetail.Alloca.class);
        Node size = build.make(Op.MUL, lowering.extendedWord(alloca.operand(0), false), shape.elementSize());
        int alignment = Math.max(shape.alignment(), function.word.bytes());
        if (size.isNumber() && build.block().predecessors.contains(function.entry())) {
            long bytes = alloca.operand(0).opcode() == IrOpcode.NUMBER
                    ? shape.elementSize()
                            * alloca.operand(0)
                                    .detail(IrDetail.Bits.class)
                                    .value()
                                    .longValue()
                    : size.number;
            FrameSlot slot = function.newSlot(bytes, alignment);
            function.stackObjects.put(alloca, new MirFunction.StackObject(slot, false));
            return function.constant(Op.FRAME, 0, slot);
        }
        Node address = build.make(Op.AND, build.make(Op.SUB, stackTop(), size), -alignment);
        setStackTop(address);
        if (function.inSourceOrder) {
            recordAddress(alloca, address);
        }
        return address;
    }

    Node stackTop() {
        function.growsStack = true;
        return build.append(function.node(Op.GET_STACK));
    }

    void setStackTop(Node address) {
        function.growsStack = true;
        build.append(function.node(Op.SET_STACK, address));
    }

    Node callerStack() {
        return incoming(0);
    }

    void startArguments(Node list) {
        build.store(list, incoming(stackParameters), lowering.memory.word(Access.Origin.UNKNOWN));
    }

    Node[] nextArgument(IrValue instruction) {
        Access access = lowering.memory.word(Access.Origin.UNKNOWN);
        Node list = lowering.word(instruction.operand(0));
        Node next = build.load(list, access);
        Node[] words = new Node[lowering.words(instruction.type())];
        Arrays.setAll(words, i -> build.load(build.make(Op.ADD, next, (long) i * access.bytes()), access));
        build.store(list, build.make(Op.ADD, next, (long) words.length * access.bytes()), access);
        return inMemoryOrder(words, instruction.type());
    }

    /** The words of an unnamed argument as they lie on the stack, or back again. */
    Node[] inMemoryOrder(Node[] words, IrType type) {
        List<Node> ordered = Arrays.asList(words.clone());
        if (type.isScalar() && !lowering.machine.names.littleEndian()) {
            Collections.reverse(ordered);
        }
        return ordered.toArray(Node[]::new);
    }
}
