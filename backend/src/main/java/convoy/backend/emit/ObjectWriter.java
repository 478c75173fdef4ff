package convoy.backend.emit;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.plugin.Target;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrModule;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import convoy.common.profile.ProbeMap;
import convoy.common.program.Instruction;
import convoy.common.program.ObjectFile;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the definitions of an object: procedures, variables, aliases and jump tables.
 *
 * <p>It requires that a function has been assembled before anything that names one of its labels is written. It
 * guarantees that no label is left, since each becomes an offset from its function's symbol.
 */
public final class ObjectWriter {
    /** The largest variable that can have a nonzero initial value. */
    private static final long MAX_IMAGE = 1L << 28;

    /** {@code plus - minus + addend}, where either symbol may be absent. */
    private record Sum(@Nullable String plus, @Nullable String minus, long addend) {}

    private final Target target;
    private final Map<String, FunctionCode> functions;

    public ObjectWriter(Target target, Map<String, FunctionCode> functions) {
        this.target = target;
        this.functions = functions;
    }

    public ObjectFile.Datum variable(IrModule.Variable variable) {
        long size = variable.initializer().type().size();
        List<ObjectFile.Pointer> pointers = new ArrayList<>();
        byte[] image = null;
        if (variable.initializer().opcode() != IrOpcode.ZERO) {
            if (size > MAX_IMAGE) {
                throw new ConvoyException(
                        "an initial value of more than " + (MAX_IMAGE >> 20) + " MiB is not supported");
            }
            image = new byte[(int) size];
            write(variable.initializer(), image, 0, pointers);
        }

        // Other compilers align packed structs and byte arrays too, and programs take words out of them.
        int alignment = Math.max(variable.alignment(), (int) Math.min(Long.highestOneBit(size), target.wordBytes()));
        return new ObjectFile.Datum(
                variable.name(),
                variable.binding(),
                target.space(variable.addressSpace()),
                size,
                alignment,
                image,
                pointers);
    }

    public ObjectFile.Alias alias(IrModule.Alias alias) {
        Sum sum = evaluate(alias.target());
        if (sum.plus == null || sum.minus != null) {
            throw new ConvoyException("an alias must stand for one symbol");
        }
        return new ObjectFile.Alias(alias.name(), alias.binding(), sum.plus, sum.addend);
    }

    public ObjectFile.Datum jumpTable(String function, MirFunction.JumpTable table) {
        int bytes = target.wordBytes();
        List<ObjectFile.Pointer> pointers = new ArrayList<>();
        for (Label label : table.entries()) {
            pointers.add(new ObjectFile.Pointer(
                    (long) pointers.size() * bytes, bytes, function, offsetOf(function, label), null));
        }
        int size = pointers.size() * bytes;
        return new ObjectFile.Datum(
                table.name(), ObjectFile.Binding.LOCAL, target.space(0), size, bytes, new byte[size], pointers);
    }

    /** A function's instructions, with the labels of other functions in place. */
    public ObjectFile.Procedure procedure(IrFunction function, ProbeMap probes) {
        List<Instruction> code = requireNonNull(functions.get(function.name())).instructions().stream()
                .map(instruction -> instruction.withReferences(reference -> Label.resolve(reference, this::offsetOf)))
                .toList();
        return new ObjectFile.Procedure(function.name(), function.binding(), code, probes.encode());
    }

    private int offsetOf(String function, Label label) {
        FunctionCode code = functions.get(function);
        return code == null ? 0 : code.labels().getOrDefault(label, 0);
    }

    private void write(IrValue value, byte[] image, int at, List<ObjectFile.Pointer> pointers) {
        IrType type = value.type();
        int size = (type.bits() + Byte.SIZE - 1) / Byte.SIZE;
        switch (value.opcode()) {
            case ZERO -> {}
            case NUMBER -> writeNumber(value.detail(IrDetail.Bits.class).value(), image, at, size);
            case BYTES -> {
                byte[] bytes = value.detail(IrDetail.Bytes.class).value();
                System.arraycopy(bytes, 0, image, at, bytes.length);
            }
            case AGGREGATE -> {
                for (int i = 0; i < value.operands().size(); i++) {
                    write(value.operand(i), image, at + (int) type.offsetOf(i), pointers);
                }
            }
            default -> {
                Sum sum = evaluate(value);
                if (sum.plus != null) {
                    pointers.add(new ObjectFile.Pointer(at, size, sum.plus, sum.addend, sum.minus));
                } else if (sum.minus == null) {
                    writeNumber(BigInteger.valueOf(sum.addend), image, at, size);
                } else {
                    throw notConstant();
                }
            }
        }
    }

    private void writeNumber(BigInteger number, byte[] image, int at, int size) {
        for (int i = 0; i < size; i++) {
            image[at + (target.machine().littleEndian() ? i : size - 1 - i)] =
                    number.shiftRight(i * Byte.SIZE).byteValue();
        }
    }

    private Sum evaluate(IrValue value) {
        return switch (value.opcode()) {
            case ZERO -> new Sum(null, null, 0);
            case NUMBER ->
                new Sum(null, null, value.detail(IrDetail.Bits.class).value().longValue());
            case GLOBAL -> new Sum(value.detail(IrDetail.Global.class).name(), null, 0);
            case LABEL -> {
                IrDetail.Label label = value.detail(IrDetail.Label.class);
                yield new Sum(label.function(), null, offsetOf(label.function(), new Label(label.block())));
            }
            case RESIZE, BITCAST -> evaluate(value.operand(0));
            case ADD -> add(evaluate(value.operand(0)), evaluate(value.operand(1)));
            case SUB -> {
                Sum right = evaluate(value.operand(1));
                yield add(
                        evaluate(value.operand(0)),
                        new Sum(/* plus= */ right.minus, /* minus= */ right.plus, -right.addend));
            }
            case ADDRESS -> {
                if (value.operands().size() > 1) {
                    throw notConstant();
                }
                yield add(
                        evaluate(value.operand(0)),
                        new Sum(null, null, value.detail(IrDetail.Address.class).offset()));
            }
            default -> throw notConstant();
        };
    }

    private static Sum add(Sum a, Sum b) {
        if ((a.plus != null && b.plus != null) || (a.minus != null && b.minus != null)) {
            throw notConstant();
        }
        return new Sum(a.plus != null ? a.plus : b.plus, a.minus != null ? a.minus : b.minus, a.addend + b.addend);
    }

    private static ConvoyException notConstant() {
        return new ConvoyException(
                "its initial value is not an address plus a number, nor a difference of two addresses");
    }
}
