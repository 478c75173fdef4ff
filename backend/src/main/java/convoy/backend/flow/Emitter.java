package convoy.backend.flow;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.common.program.Constant;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creates values and machine instructions, and builds the constants that no immediate can hold. */
class Emitter {
    final InstructionInfo machine;
    final List<MachineInstr> instrs = new ArrayList<>();
    final Map<Constant, Value> immediates;
    int valueCount;
    int instrCount;
    Move.@Nullable SourceLine line;
    private final Word word;

    Emitter(InstructionInfo machine, Map<Constant, Value> immediates, int valueCount, int instrCount) {
        this.machine = machine;
        this.immediates = immediates;
        this.valueCount = valueCount;
        this.instrCount = instrCount;
        this.word = new Word(machine.target.wordBits());
    }

    final Value newValue() {
        return new Value(valueCount++);
    }

    final MachineInstr add(MachineInstr.Kind kind, int outputs, Value... inputs) {
        MachineInstr instr = new MachineInstr(instrCount++, kind);
        instr.inputs = inputs;
        instr.outputs = new Value[outputs];
        for (int i = 0; i < outputs; i++) {
            instr.outputs[i] = newValue();
            instr.outputs[i].producer = instr;
        }
        instr.line = line;
        instrs.add(instr);
        return instr;
    }

    final MachineInstr run(MachineOp operation, Value... inputs) {
        MachineInstr instr = add(MachineInstr.Kind.OPERATION, operation.outputs(), inputs);
        instr.operation = operation;
        return instr;
    }

    final Value compute(Op op, Value... inputs) {
        return run(machine.of(op), inputs).outputs[0];
    }

    final Value number(long value) {
        return constant(new Constant.Literal(word.wrap(value)));
    }

    /** {@code base + offset}, as a subtraction if that has the cheaper constant. */
    final Value offset(Value base, long offset) {
        if (offset == 0) {
            return base;
        }
        boolean subtract = machine.has(Op.SUB) && machine.costOf(-offset) < machine.costOf(offset);
        return compute(subtract ? Op.SUB : Op.ADD, base, number(subtract ? -offset : offset));
    }

    /**
     * An immediate if there is one, otherwise the last of a chain of machine instructions that each read only the one
     * before.
     */
    Value constant(Constant constant) {
        Value known = immediates.get(constant);
        if (known != null) {
            return known;
        }
        long[] range = range(constant, word);
        if (!machine.target.immediates().canEncode(range[0], range[1])) {
            Value built = constant instanceof Constant.Literal literal
                    ? build(literal.value())
                    : build((Constant.Reference) constant);
            built.rematerialized = constant;
            return built;
        }
        Value value = newValue();
        value.immediate = constant;
        value.low = range[0];
        value.high = range[1];
        value.shortBuses = machine.target.immediates().shortBuses(range[0], range[1]);
        immediates.put(constant, value);
        return value;
    }

    /** The least and the greatest word that a constant can turn out to be. */
    static long[] range(Constant constant, Word word) {
        if (constant instanceof Constant.Reference reference) {
            long most = Word.ones(reference.fieldBits());
            return reference.relative()
                    ? new long[] {~(most >>> 1), most >>> 1}
                    : reference.fieldBits() >= word.bits()
                            ? new long[] {word.signBit(), ~word.signBit()}
                            : new long[] {0, most};
        }
        long value = ((Constant.Literal) constant).value();
        return new long[] {value, value};
    }

    private Value build(long value) {
        if (value < 0 && value != word.signBit()) {
            return machine.has(Op.SUB) ? compute(Op.SUB, number(0), number(-value)) : append(word.unsigned(value));
        }
        return append(word.unsigned(value));
    }

    /** Builds the upper digits, shifts them up and adds the lowest. */
    private Value append(long unsigned) {
        int digitBits = machine.target.immediates().unsignedBits();
        long digit = unsigned & Word.ones(digitBits);
        int distance = Long.numberOfTrailingZeros(unsigned - digit);
        Value upper = shifted(number(unsigned >>> distance), distance);
        return digit == 0 ? upper : compute(Op.ADD, upper, number(digit));
    }

    private Value build(Constant.Reference address) {
        int digitBits = machine.target.immediates().unsignedBits();
        int shift = (address.addressBits() - 1) / digitBits * digitBits;
        Value result = piece(address, shift, address.addressBits() - shift);
        while (shift > 0) {
            shift -= digitBits;
            result = compute(Op.ADD, shifted(result, digitBits), piece(address, shift, digitBits));
        }
        return result;
    }

    private Value piece(Constant.Reference address, int shift, int bits) {
        return constant(new Constant.Reference(
                address.symbol(), address.addend(), address.addressBits(), shift, bits, false, 0));
    }

    private Value shifted(Value value, int distance) {
        Value result = value;
        long largest = machine.target.immediates().general().max();
        for (int rest = distance; rest > 0; ) {
            int instr = machine.has(Op.SHL) ? (int) Math.min(rest, largest) : Integer.highestOneBit(rest);
            while (!machine.has(Op.SHL) && instr > 1 && machine.fixedShift(Op.SHL, instr) == null) {
                instr /= 2;
            }
            MachineOp fixed = machine.fixedShift(Op.SHL, instr);
            result = fixed != null
                    ? run(fixed, result).outputs[0]
                    : machine.has(Op.SHL) ? compute(Op.SHL, result, number(instr)) : compute(Op.ADD, result, result);
            rest -= instr;
        }
        return result;
    }
}
