package convoy.backend.verify;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.OperationNames;
import convoy.common.program.Constant;

/**
 * Undoes the arithmetic that stands in for what a machine lacks: a number or an address that is built from digits, and
 * an alignment that is done with shifts.
 *
 * <p>It requires operations without effects. It guarantees that equal terms are equal words, and that a correctly built
 * constant has the term of the constant itself.
 */
final class Algebra {
    private static final String CODE_ADDRESS = "Code of superblock ";

    /** An address shifted right by the term's number. */
    private static final String UPPER_BITS = "UpperBits";

    /** The low bits of the argument, as many as the term's number says. */
    private static final String DIGIT = "Digit";

    final Terms terms;
    private final Hardware hardware;
    private final CodeAddresses addresses;
    private final int wordBits;

    Algebra(Hardware hardware, CodeAddresses addresses) {
        this.hardware = hardware;
        this.addresses = addresses;
        wordBits = hardware.target.wordBits();
        terms = new Terms(wordBits);
    }

    Term codeAddress(CodeAddresses.Place place) {
        return terms.of(CODE_ADDRESS + place.superblock().id, place.offset());
    }

    Term constant(Constant constant) {
        if (!(constant instanceof Constant.Reference reference)) {
            return terms.constant(constant);
        }
        Term address = reference.symbol().equals(CodeAddresses.SYMBOL)
                ? codeAddress(addresses.get((int) reference.addend()))
                : terms.symbol(reference.symbol(), reference.addend());
        if (reference.relative()) {
            return distanceTo(address);
        }
        Term upper = upperBits(address, reference.shift());
        return reference.shift() + reference.fieldBits() >= reference.addressBits()
                ? upper
                : terms.of(DIGIT, reference.fieldBits(), upper);
    }

    /** The operand with which a relative jump reaches an address. */
    Term distanceTo(Term address) {
        return terms.of(Terms.DISTANCE, 0, address);
    }

    private Term upperBits(Term address, long shift) {
        return shift == 0 ? address : terms.of(UPPER_BITS, shift, address);
    }

    Term[] apply(MachineOp operation, Term[] inputs) {
        Meaning meaning = hardware.meaning(operation.name());
        Term first = simplify(meaning, inputs);
        Term[] outputs = new Term[operation.outputs()];
        for (int i = 0; i < outputs.length; i++) {
            outputs[i] = i == 0 ? first : terms.of("Output", i, first);
        }
        return outputs;
    }

    /** Rounds an address down to a multiple of a power of two. */
    Term alignDown(Term address, long alignment) {
        String and = OperationNames.of(hardware.target.machine()).word("and");
        return hardware.meaning(and).apply(terms, new Term[] {address, terms.number(-alignment)});
    }

    private Term simplify(Meaning meaning, Term[] inputs) {
        if (!meaning.shift.isEmpty()) {
            long distance = meaning.fixedDistance > 0
                    ? meaning.fixedDistance
                    : inputs[1].is(Terms.NUMBER) ? inputs[1].number : 0;
            if (distance > 0 && distance < wordBits) {
                return shifted(meaning.shift, inputs[0], distance);
            }
        } else if (meaning.adds()) {
            Term upper = inputs[0];
            Term digit = inputs[1];
            if (upper.equals(digit)) {
                return shifted(Meaning.LEFT, upper, 1);
            }
            if (upper.is(Meaning.LEFT) && digit.is(DIGIT) && upper.number == digit.number) {
                Term whole = digit.arguments[0];
                Term above = whole.is(UPPER_BITS)
                        ? upperBits(whole.arguments[0], whole.number + digit.number)
                        : upperBits(whole, digit.number);
                if (upper.arguments[0].equals(above)) {
                    return whole;
                }
            }
        }
        return meaning.apply(terms, inputs);
    }

    private Term shifted(String kind, Term value, long distance) {
        if (value.is(kind) && value.number + distance < wordBits) {
            return shifted(kind, value.arguments[0], value.number + distance);
        }
        if (kind.equals(Meaning.LEFT) && value.is(Terms.NUMBER)) {
            return terms.number(value.number << distance);
        }
        if (kind.equals(Meaning.LEFT) && value.name.startsWith(Meaning.RIGHT) && value.number == distance) {
            return alignDown(value.arguments[0], 1L << distance);
        }
        return terms.of(kind, distance, value);
    }
}
