package convoy.backend.verify;

import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the checker knows of an operation, from its definition alone. */
final class Meaning {
    static final String HARDWARE_LOOP = "hwloop";

    // The names of terms that shift by their number. Both shifts to the right start with RIGHT.
    static final String LEFT = "Shl";
    static final String RIGHT = "Shr";

    private static final Pattern SHIFT = Pattern.compile("s(hl|hru?)(?:(64)?|(\\d+)_(\\d+))");
    private static final Pattern MIRRORED = Pattern.compile("l[te]u?(64|f|d|h)?");
    private static final Pattern DIVISION = Pattern.compile("(div|mod|rem)u?(64)?");
    private static final Pattern BRANCH = Pattern.compile("b(eq|ne|[gl][te]|n?z1?)(u?)(r?)");

    final Operation definition;
    final boolean transfers;
    final boolean loads;

    /** Whether it can give other results each time that it is given the same inputs. */
    final boolean hasState;

    /** Whether it is a branch whose target is a distance from itself. */
    final boolean relative;

    /** For a shift of a whole word, the name of its terms. Otherwise empty. */
    final String shift;

    /** The distance of a shift that takes none as an input, otherwise 0. */
    final int fixedDistance;

    private final boolean failsUnforeseen;
    private final boolean divides;
    private final boolean mirrored;
    private final String name;

    /** 1 for the addition of words, -1 for their subtraction, otherwise 0. */
    private final int sign;

    /** What a conditional branch tests, or empty. */
    private final String relation;

    private final String signedness;

    Meaning(Operation definition, OperationSet known, int wordBits) {
        this.definition = definition;
        String given = definition.name();
        String suffix = wordBits == Long.SIZE ? "64" : "";
        // Starting a hardware loop leads into its body after the delay slots, as a jump would.
        transfers = definition.has(Operation.Property.CONTROL_FLOW)
                || definition.has(Operation.Property.BRANCH)
                || definition.has(Operation.Property.CALL);
        loads = definition.properties().equals(List.of(Operation.Property.READS_MEMORY))
                && definition.sharesStateWith().isEmpty();
        hasState = !loads && !definition.isPure();
        divides = DIVISION.matcher(given).matches();
        failsUnforeseen = known.mayFail(definition) && (known.custom().contains(definition) || !divides);
        mirrored = MIRRORED.matcher(given).matches();
        name = mirrored ? "g" + given.substring(1) : given;
        sign = given.equals("add" + suffix) ? 1 : given.equals("sub" + suffix) ? -1 : 0;
        Matcher branch = BRANCH.matcher(given);
        relation = transfers && branch.matches() ? branch.group(1) : "";
        signedness = relation.isEmpty() ? "" : branch.group(2);
        relative = !relation.isEmpty() && !branch.group(3).isEmpty();
        Matcher shifts = SHIFT.matcher(given);
        boolean ofWords = shifts.matches()
                && (shifts.group(3) == null
                        ? suffix.equals(Objects.toString(shifts.group(2), ""))
                        : shifts.group(4).equals(String.valueOf(wordBits)));
        shift = ofWords ? "S" + shifts.group(1) : "";
        fixedDistance = ofWords && shifts.group(3) != null ? Integer.parseInt(shifts.group(3)) : 0;
    }

    boolean adds() {
        return sign > 0;
    }

    /** The operation on these inputs, which also stands for its first result. */
    Term apply(Terms terms, Term[] inputs) {
        Term[] ordered = inputs.clone();
        if (mirrored && ordered.length == 2) {
            Collections.reverse(Arrays.asList(ordered));
        }
        if (sign != 0 && inputs[1].is(Terms.NUMBER)) {
            return terms.offset(inputs[0], sign * inputs[1].number);
        }
        if (sign > 0 && inputs[0].is(Terms.NUMBER)) {
            return terms.offset(inputs[1], inputs[0].number);
        }
        for (boolean swapped = true; swapped; ) {
            swapped = false;
            for (int i = 0; i < ordered.length; i++) {
                for (int other : definition.inputs().get(i).swapsWith()) {
                    if (other > 0 && other <= ordered.length) {
                        swapped |= sort(ordered, Math.min(i, other - 1), Math.max(i, other - 1));
                    }
                }
            }
        }
        return terms.of(name, 0, ordered);
    }

    private static boolean sort(Term[] terms, int first, int second) {
        boolean swap = terms[first].rank > terms[second].rank;
        if (swap) {
            Collections.swap(Arrays.asList(terms), first, second);
        }
        return swap;
    }

    /** Whether running it where the program would not can neither fail nor be noticed. */
    boolean isHarmless(Term[] inputs) {
        boolean mayFail = failsUnforeseen || (divides && !(inputs[1].is(Terms.NUMBER) && inputs[1].number > 0));
        return !loads && !hasState && !mayFail;
    }

    /** When a transfer of control is taken, apart from its guard. */
    Term takenIf(Terms terms, Term[] inputs) {
        Term first = inputs[0];
        return switch (relation) {
            case "eq" -> equal(terms, first, inputs[1]);
            case "ne" -> terms.not(equal(terms, first, inputs[1]));
            case "z" -> equal(terms, first, terms.number(0));
            case "nz" -> terms.not(equal(terms, first, terms.number(0)));
            case "z1", "nz1" -> terms.test(first, relation.equals("z1"));
            case "gt" -> greater(terms, first, inputs[1]);
            case "lt" -> greater(terms, inputs[1], first);
            case "le" -> terms.not(greater(terms, first, inputs[1]));
            case "ge" -> terms.not(greater(terms, inputs[1], first));
            default -> terms.always;
        };
    }

    private static Term equal(Terms terms, Term a, Term b) {
        return a.rank < b.rank ? terms.of("eq", 0, a, b) : terms.of("eq", 0, b, a);
    }

    private Term greater(Terms terms, Term a, Term b) {
        return terms.of("gt" + signedness, 0, a, b);
    }
}
