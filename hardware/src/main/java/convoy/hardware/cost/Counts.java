package convoy.hardware.cost;

import convoy.hardware.encoding.Code;
import java.util.function.ToDoubleFunction;

/** How much there is of each term. Immutable. */
@SuppressWarnings("EnumOrdinal") // An array is much cheaper to copy than an EnumMap of boxes.
public final class Counts {
    static final Counts NONE = new Counts(new double[Term.values().length]);
    private static final Term[] TERMS = Term.values();

    private final double[] counts;

    private Counts(double[] counts) {
        this.counts = counts;
    }

    public double of(Term term) {
        return counts[term.ordinal()];
    }

    Counts plus(Term term, double count) {
        double[] more = counts.clone();
        more[term.ordinal()] += count;
        return new Counts(more);
    }

    /** Adds a multiplexer of so many bits, as its LUTs and its inputs past the second. */
    Counts plusMux(Term luts, Term extraInputs, double bits, int inputs) {
        return plus(luts, bits * muxLuts(inputs)).plus(extraInputs, bits * Math.max(0, inputs - 2));
    }

    public double weighed(ToDoubleFunction<Term> weights) {
        double sum = 0;
        for (Term term : TERMS) {
            sum += of(term) == 0 ? 0 : of(term) * weights.applyAsDouble(term);
        }
        return sum;
    }

    /** A LUT chooses among four inputs, and so does away with three. */
    static int muxLuts(int inputs) {
        return (inputs + 1) / 3;
    }

    static int muxLevels(int inputs) {
        return (Code.indexWidth(inputs) + 1) / 2;
    }
}
