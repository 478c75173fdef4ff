package convoy.backend.lower;

import convoy.backend.mir.Access;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** LLVM's intrinsics for memory, the stack and floating point. */
final class Intrinsics {
    private static final Pattern TYPE_SUFFIXES = Pattern.compile("(\\.(v\\d+)?[ifp]\\d+)+$");
    private static final Node[] NOTHING = {};

    private final Lowering lowering;
    private final Builder build;
    private final Integers integers;
    private final Floats floats;
    private final IntegerIntrinsics integerIntrinsics;

    Intrinsics(Lowering lowering) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.integers = lowering.integers;
        this.floats = lowering.floats;
        this.integerIntrinsics = new IntegerIntrinsics(build, integers);
    }

    Node[] lower(String fullName, IrValue call) {
        String name =
                TYPE_SUFFIXES.matcher(fullName.substring("llvm.".length())).replaceFirst("");
        List<IrValue> arguments = call.operands().subList(0, call.operands().size() - 1);
        if (call.type().kind() == IrType.Kind.VOID) {
            perform(name, call);
            return NOTHING;
        }
        if (name.startsWith("vector.reduce.")) {
            return reduce(name.substring("vector.reduce.".length()), arguments);
        }
        return switch (name) {
            case "expect",
                    "expect.with.probability",
                    "ssa.copy",
                    "threadlocal.address",
                    "launder.invariant.group",
                    "strip.invariant.group",
                    "annotation",
                    "ptr.annotation",
                    "canonicalize",
                    "arithmetic.fence" -> lowering.value(arguments.get(0));
            case "invariant.start", "readcyclecounter" ->
                integers.constant(0, call.type().bits());
            case "get.rounding" -> integers.constant(1, call.type().bits());
            case "stacksave" -> new Node[] {lowering.frame.stackTop()};
            // Outer frames cannot be found without a frame chain, and are reported as null.
            case "returnaddress" ->
                new Node[] {lowering.word(arguments.get(0)).is(0) ? lowering.frame.returnAddress() : build.number(0)};
            case "frameaddress" ->
                new Node[] {lowering.word(arguments.get(0)).is(0) ? lowering.frame.callerStack() : build.number(0)};
            default -> Lanes.map(lowering, call.type(), arguments, operands -> scalar(name, call, operands));
        };
    }

    private void perform(String name, IrValue call) {
        MemoryLowering memory = lowering.memory;
        switch (name) {
            case "lifetime.start",
                    "lifetime.end",
                    "assume",
                    "donothing",
                    "sideeffect",
                    "prefetch",
                    "va_end",
                    "invariant.end",
                    "var.annotation",
                    "clear_cache",
                    "fake.use" -> {}
            case "experimental.noalias.scope.decl" ->
                build.append(build.function.node(Op.SCOPE, 0, call.detail(IrDetail.Call.class)));
            case "memcpy", "memcpy.inline", "memmove" ->
                memory.copy(
                        name.replace(".inline", ""),
                        block(call, 0),
                        block(call, 1),
                        lowering.extendedWord(call.operand(2), false));
            case "memset", "memset.inline" ->
                memory.fill(
                        block(call, 0), lowering.word(call.operand(1)), lowering.extendedWord(call.operand(2), false));
            case "va_start" -> lowering.frame.startArguments(lowering.word(call.operand(0)));
            case "va_copy" -> {
                Access word = memory.word(Access.Origin.UNKNOWN);
                build.store(lowering.word(call.operand(0)), build.load(lowering.word(call.operand(1)), word), word);
            }
            case "stackrestore" -> {
                // Later objects reuse the memory, though alias analysis may know them apart from those that end here.
                build.append(build.function.node(Op.SCOPE));
                lowering.frame.setStackTop(lowering.word(call.operand(0)));
            }
            case "trap", "debugtrap", "ubsantrap" ->
                build.call(
                        build.function.constant(Op.SYMBOL, 0, GlobalSymbol.code("abort")),
                        new Call(0, 0, false, false, null),
                        List.of());
            default -> throw unsupported(name);
        }
    }

    private MemoryLowering.Operand block(IrValue call, int index) {
        return lowering.memory.operand(
                call.operand(index),
                call.detail(IrDetail.Call.class).alignments()[index],
                !lowering.word(call.operand(3)).is(0));
    }

    private Node[] scalar(String name, IrValue call, List<Node[]> operands) {
        IrType type = call.operand(0).type().lane();
        int bits = type.bits();
        int resultBits = call.type().lane().bits();
        Node[] a = operands.get(0);
        if (type.kind() != IrType.Kind.FLOAT) {
            return name.equals("convert.from.fp16")
                    ? floats.convert(a, bits, resultBits)
                    : integerIntrinsics.lower(name, operands, bits, resultBits);
        }
        return switch (name) {
            case "fabs" -> floats.absolute(a, bits);
            case "copysign" -> floats.copySign(a, operands.get(1), bits);
            case "fmuladd" ->
                floats.arithmetic("add", floats.arithmetic("mul", a, operands.get(1), bits), operands.get(2), bits);
            case "is.fpclass" -> new Node[] {floats.isInClass(a, operands.get(1)[0].number, bits)};
            case "convert.to.fp16" -> floats.convert(a, bits, resultBits);
            case "minnum", "maxnum" -> floats.library("f" + name.substring(0, 3), bits, operands);
            case "roundeven" -> floats.library("rint", bits, operands);
            case "lround", "llround", "lrint", "llrint" ->
                floats.toInteger(floats.library(name.replaceFirst("l+", ""), bits, operands), bits, resultBits, true);
            case "sqrt",
                    "floor",
                    "ceil",
                    "trunc",
                    "rint",
                    "nearbyint",
                    "round",
                    "fma",
                    "sin",
                    "cos",
                    "tan",
                    "asin",
                    "acos",
                    "atan",
                    "atan2",
                    "sinh",
                    "cosh",
                    "tanh",
                    "pow",
                    "exp",
                    "exp2",
                    "exp10",
                    "log",
                    "log2",
                    "log10" -> floats.library(name, bits, operands);
            case "ldexp", "powi" ->
                floats.scale(
                        name,
                        a,
                        asInt(operands.get(1), call.operand(1).type().lane().bits()),
                        bits);
            case "frexp" -> {
                if (!call.type().member(0).isScalar()) {
                    throw unsupported(name + " of a vector");
                }
                yield frexp(a, bits, call.type().member(1).bits());
            }
            default -> throw unsupported(name);
        };
    }

    /** An exponent of any width as an {@code int}. One that is too large gives the same result as the nearest that fits. */
    private Node asInt(Node[] value, int bits) {
        Node low = integers.resize(value, bits, Integer.SIZE, true)[0];
        if (bits <= Integer.SIZE) {
            return low;
        }
        Node fits = integers.compare("eq", integers.resize(new Node[] {low}, Integer.SIZE, bits, true), value, bits);
        Node limit = build.select(
                integers.isNegative(value, bits), build.number(Integer.MIN_VALUE), build.number(Integer.MAX_VALUE));
        return build.select(fits, low, limit);
    }

    private Node[] frexp(Node[] value, int bits, int exponentBits) {
        int computed = Math.max(bits, Float.SIZE);
        Node place =
                build.function.constant(Op.FRAME, 0, build.function.newSlot(build.word.bytes(), build.word.bytes()));
        List<Node> arguments =
                new ArrayList<>(List.of(bits == computed ? value : floats.convert(value, bits, computed)));
        arguments.add(place);
        Node routine = build.function.constant(Op.SYMBOL, 0, GlobalSymbol.code(Floats.libraryName("frexp", computed)));
        Node[] fraction = build.call(routine, new Call(arguments.size(), value.length, false, false, null), arguments);
        Node exponent = build.load(
                place, lowering.memory.word(Access.Origin.UNKNOWN).resized(Integer.BYTES, true, Integer.BYTES));
        return Stream.of(
                        bits == computed ? fraction : floats.convert(fraction, computed, bits),
                        integers.resize(new Node[] {exponent}, Integer.SIZE, exponentBits, true))
                .flatMap(Arrays::stream)
                .toArray(Node[]::new);
    }

    private Node[] reduce(String name, List<IrValue> arguments) {
        IrValue vector = arguments.get(arguments.size() - 1);
        int lanes = Lanes.count(vector.type());
        int bits = vector.type().lane().bits();
        Node[] words = lowering.value(vector);
        boolean seeded = arguments.size() == 2;
        Node[] result = seeded ? lowering.value(arguments.get(0)) : Lanes.get(words, lanes, 0);
        for (int i = seeded ? 0 : 1; i < lanes; i++) {
            Node[] lane = Lanes.get(words, lanes, i);
            result = switch (name) {
                case "add" -> integers.normalize(integers.add(result, lane), bits);
                case "mul" -> integers.multiply(result, lane);
                case "and", "or", "xor" -> integers.bitwise(Op.valueOf(name.toUpperCase(Locale.ROOT)), result, lane);
                case "fadd", "fmul" -> floats.arithmetic(name.substring(1), result, lane, bits);
                case "fmin", "fmax" -> floats.library(name, bits, List.of(result, lane));
                default -> integerIntrinsics.lower(name, List.of(result, lane), bits, bits);
            };
        }
        return result;
    }

    static ConvoyException unsupported(String name) {
        return new ConvoyException("the intrinsic llvm." + name + " is not supported");
    }
}
