package convoy.worker.backend.flow;

import convoy.common.program.Constant;
import convoy.common.program.Move;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.mir.Word;
import convoy.worker.backend.select.Repertoire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creates values and steps, and builds the constants that no immediate can hold. */
class Emitter {
    final Repertoire machine;
    final List<Step> steps = new ArrayList<>();
    final Map<Constant, Value> immediates;
    int valueCount;
    int stepCount;
    Move.@Nullable SourceLine line;
    private final Word word;

    Emitter(Repertoire machine, Map<Constant, Value> immediates, int valueCount, int stepCount) {
        this.machine = machine;
        this.immediates = immediates;
        this.valueCount = valueCount;
        this.stepCount = stepCount;
        this.word = new Word(machine.target.wordBits());
    }

    final Value newValue() {
        return new Value(valueCount++);
    }

    final Step add(Step.Kind kind, int outputs, Value... inputs) {
        Step step = new Step(stepCount++, kind);
        step.inputs = inputs;
        step.outputs = new Value[outputs];
        for (int i = 0; i < outputs; i++) {
            step.outputs[i] = newValue();
            step.outputs[i].producer = step;
        }
        step.line = line;
        steps.add(step);
        return step;
    }

    final Step run(MachineOp operation, Value... inputs) {
        Step step = add(Step.Kind.OPERATION, operation.outputs(), inputs);
        step.operation = operation;
        return step;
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

    /** An immediate if there is one, otherwise the last of a chain of steps that each read only the one before. */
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
            built.recipe = constant;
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
            int step = machine.has(Op.SHL) ? (int) Math.min(rest, largest) : Integer.highestOneBit(rest);
            while (!machine.has(Op.SHL) && step > 1 && machine.fixedShift(Op.SHL, step) == null) {
                step /= 2;
            }
            MachineOp fixed = machine.fixedShift(Op.SHL, step);
            result = fixed != null
                    ? run(fixed, result).outputs[0]
                    : machine.has(Op.SHL) ? compute(Op.SHL, result, number(step)) : compute(Op.ADD, result, result);
            rest -= step;
        }
        return result;
    }
}
