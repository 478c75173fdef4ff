package convoy.backend.lower;

import convoy.backend.mir.Builder;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.Label;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Lowers the instructions and constants that give a value. Vectors are handled lane by lane. */
final class Expressions {
    static final int MAX_VALUE_WORDS = 1 << 16;

    private final Lowering lowering;
    private final Builder build;
    private final Integers integers;
    private final Floats floats;
    private final CallLowering calls;
    private final WideIntegers wide;

    Expressions(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.integers = lowering.integers;
        this.floats = lowering.floats;
        this.calls = new CallLowering(lowering);
        this.wide = new WideIntegers(lowering);
    }

    Node[] lower(IrValue value) {
        IrType type = value.type();
        return switch (value.opcode()) {
            case NUMBER -> integers.constant(value.detail(IrDetail.Bits.class).value(), type.bits());
            case ZERO ->
                Collections.nCopies(lowering.words(type), build.number(0)).toArray(Node[]::new);
            case BYTES -> {
                byte[] bytes = value.detail(IrDetail.Bytes.class).value();
                yield IntStream.range(0, bytes.length)
                        .mapToObj(i -> build.number(bytes[i]))
                        .toArray(Node[]::new);
            }
            case AGGREGATE ->
                value.operands().stream()
                        .flatMap(member -> Arrays.stream(lowering.value(member)))
                        .toArray(Node[]::new);
            case GLOBAL ->
                new Node[] {build.function.constant(Op.SYMBOL, 0, symbol(value.detail(IrDetail.Global.class)))};
            case LABEL -> new Node[] {label(value.detail(IrDetail.Label.class))};
            case FREEZE -> lowering.value(value.operand(0));
            case BITCAST ->
                bitCast(lowering.value(value.operand(0)), value.operand(0).type(), type);
            case EXTRACTVALUE, INSERTVALUE -> member(value);
            case EXTRACTELEMENT, INSERTELEMENT -> element(value);
            case SHUFFLEVECTOR -> shuffle(value);
            case ALLOCA -> new Node[] {lowering.frame.allocate(value)};
            case LOAD -> lowering.memory.load(value);
            case STORE -> lowering.memory.store(value);
            case VAARG -> lowering.frame.nextArgument(value);
            case CALL -> calls.lower(value);
            case ASM -> new OperationMacros(lowering, value).lower();
            case UNSUPPORTED ->
                throw new ConvoyException("this is not supported: "
                        + value.detail(IrDetail.Unsupported.class).text());
            default -> Lanes.map(lowering, type, value.operands(), operands -> scalar(value, operands));
        };
    }

    private static GlobalSymbol symbol(IrDetail.Global global) {
        return new GlobalSymbol(global.name(), global.isFunction(), global.size(), global.alignment());
    }

    private Node label(IrDetail.Label label) {
        if (!label.function().equals(build.function.name)) {
            return build.function.constant(
                    Op.SYMBOL, 0, GlobalSymbol.code(new Label(label.block()).symbolIn(label.function())));
        }
        return build.function.constant(Op.LABEL, 0, new Label(label.block()));
    }

    private Node[] scalar(IrValue value, List<Node[]> operands) {
        int bits = value.type().lane().bits();
        int from = value.operand(0).type().lane().bits();
        Node[] a = operands.get(0);
        Node[] b = operands.get(operands.size() - 1);
        return switch (value.opcode()) {
            case ADD -> integers.normalize(integers.add(a, b), bits);
            case SUB -> integers.normalize(integers.subtract(a, b), bits);
            case MUL -> integers.multiply(a, b);
            case UDIV -> divide(Op.DIVU, a, b, bits);
            case SDIV -> integers.normalize(divide(Op.DIV, a, b, bits), bits);
            case UREM -> divide(Op.MODU, a, b, bits);
            case SREM -> integers.normalize(divide(Op.MOD, a, b, bits), bits);
            case SHL -> integers.shift(Op.SHL, a, b, bits);
            case LSHR -> integers.shift(Op.SHRU, a, b, bits);
            case ASHR -> integers.shift(Op.SHR, a, b, bits);
            case AND -> integers.bitwise(Op.AND, a, b);
            case OR -> integers.bitwise(Op.OR, a, b);
            case XOR -> integers.bitwise(Op.XOR, a, b);
            case ICMP ->
                new Node[] {
                    integers.compare(value.detail(IrDetail.Comparison.class).predicate(), a, b, from)
                };
            case RESIZE -> integers.resize(a, from, bits, false);
            case SEXT -> integers.resize(a, from, bits, true);
            case SELECT -> integers.select(a[0], operands.get(1), b);
            case ADDRESS -> new Node[] {address(value, operands)};
            case FNEG -> floats.negate(a, bits);
            case FADD -> floats.arithmetic("add", a, b, bits);
            case FSUB -> floats.arithmetic("sub", a, b, bits);
            case FMUL -> floats.arithmetic("mul", a, b, bits);
            case FDIV -> floats.arithmetic("div", a, b, bits);
            case FREM -> floats.library("fmod", bits, operands);
            case FCMP ->
                new Node[] {
                    floats.compare(value.detail(IrDetail.Comparison.class).predicate(), a, b, from)
                };
            case FPTOUI, FPTOSI ->
                wide.isWide(bits)
                        ? wide.fromFloat(a, from, bits)
                        : floats.toInteger(a, from, bits, value.opcode() == IrOpcode.FPTOSI);
            case UITOFP, SITOFP ->
                wide.isWide(from)
                        ? wide.toFloat(a, from, bits, value.opcode() == IrOpcode.SITOFP)
                        : floats.fromInteger(a, from, bits, value.opcode() == IrOpcode.SITOFP);
            case FPCAST -> floats.convert(a, from, bits);
            default -> throw new IllegalStateException(value.opcode() + " is used before it is defined");
        };
    }

    private Node[] divide(Op op, Node[] a, Node[] b, int bits) {
        return wide.isWide(bits) ? wide.divide(op, a, b, bits) : integers.divide(op, a, b, bits);
    }

    private Node address(IrValue value, List<Node[]> operands) {
        IrDetail.Address address = value.detail(IrDetail.Address.class);
        Node base = operands.get(0)[0];
        long offset = address.offset();
        // Constants are gathered and added last, where they can merge with a symbol or be shared.
        Node sum = base.op.isConstant() ? build.number(0) : base;
        for (int i = 1; i < operands.size(); i++) {
            int bits = value.operand(i).type().lane().bits();
            Node index = integers.resize(operands.get(i), bits, build.word.bits(), true)[0];
            long scale = address.scales()[i - 1];
            if (scale != 1 && index.withNumber(Op.ADD) && index.input(1).number > 0) {
                offset += index.input(1).number * scale;
                index = index.input(0);
            }
            sum = build.make(Op.ADD, sum, build.make(Op.MUL, index, scale));
        }
        return build.make(Op.ADD, base.op.isConstant() ? build.make(Op.ADD, sum, base) : sum, offset);
    }

    /** A vector's first lane lies at the lowest address, which decides where it is in an integer. */
    Node[] bitCast(Node[] words, IrType from, IrType to) {
        if (from.lane().bits() == to.lane().bits()) {
            return words;
        }
        int fromLanes = Lanes.count(from);
        int total = fromLanes * from.lane().bits();
        boolean little = lowering.machine.names.littleEndian();
        Node[] whole = integers.constant(BigInteger.ZERO, total);
        for (int i = 0; i < fromLanes; i++) {
            Node[] lane =
                    integers.resize(Lanes.get(words, fromLanes, i), from.lane().bits(), total, false);
            int position = (little ? i : fromLanes - 1 - i) * from.lane().bits();
            whole = integers.bitwise(Op.OR, whole, integers.shiftBy(Op.SHL, lane, position, total));
        }
        List<Node> result = new ArrayList<>();
        for (int i = 0; i < Lanes.count(to); i++) {
            int position = (little ? i : Lanes.count(to) - 1 - i) * to.lane().bits();
            Collections.addAll(
                    result,
                    integers.resize(
                            integers.shiftBy(Op.SHRU, whole, position, total),
                            total,
                            to.lane().bits(),
                            false));
        }
        return result.toArray(Node[]::new);
    }

    private Node[] member(IrValue value) {
        IrType type = value.operand(0).type();
        int start = 0;
        for (int index : value.detail(IrDetail.Indices.class).values()) {
            for (int i = 0; i < index; i++) {
                start += lowering.words(type.member(i));
            }
            type = type.member(index);
        }
        Node[] whole = lowering.value(value.operand(0));
        if (value.opcode() == IrOpcode.EXTRACTVALUE) {
            return Arrays.copyOfRange(whole, start, start + lowering.words(type));
        }
        Node[] result = whole.clone();
        System.arraycopy(lowering.value(value.operand(1)), 0, result, start, lowering.words(type));
        return result;
    }

    private Node[] element(IrValue value) {
        Node[] vector = lowering.value(value.operand(0));
        int lanes = Lanes.count(value.operand(0).type());
        boolean insert = value.opcode() == IrOpcode.INSERTELEMENT;
        Node index = lowering.extendedWord(value.operand(insert ? 2 : 1), false);
        Node[] result = insert ? vector.clone() : Lanes.get(vector, lanes, 0);
        for (int i = 0; i < lanes; i++) {
            Node chosen = build.make(Op.EQ, index, i);
            Node[] lane = Lanes.get(vector, lanes, i);
            if (insert) {
                System.arraycopy(
                        integers.select(chosen, lowering.value(value.operand(1)), lane),
                        0,
                        result,
                        i * lane.length,
                        lane.length);
            } else {
                result = integers.select(chosen, lane, result);
            }
        }
        return result;
    }

    private Node[] shuffle(IrValue value) {
        int lanes = Lanes.count(value.operand(0).type());
        List<Node[]> sources = List.of(lowering.value(value.operand(0)), lowering.value(value.operand(1)));
        List<Node> result = new ArrayList<>();
        for (int index : value.detail(IrDetail.Indices.class).values()) {
            Collections.addAll(
                    result, Lanes.get(sources.get(Math.max(index, 0) / lanes), lanes, Math.max(index, 0) % lanes));
        }
        return result.toArray(Node[]::new);
    }
}
