package convoy.backend.verify;

import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;

/**
 * Compares the condition on which a jump is taken with a branch's condition in the MIR.
 *
 * <p>A machine may have to test a condition by arithmetic or by a comparison with a number. The MIR's conditions are 0
 * or 1, so such a test is proved by working it out for both.
 */
final class BranchCondition {
    private BranchCondition() {}

    /** Whether {@code taken} holds exactly when the condition has the wanted truth. */
    static boolean matches(Terms terms, Term taken, Term condition, boolean wanted) {
        if (taken.equals(terms.test(condition, !wanted))) {
            return true;
        }
        long[] cases = condition.is(Terms.NUMBER) ? new long[] {condition.number & 1} : new long[] {0, 1};
        for (long value : cases) {
            OptionalLong outcome = evaluate(taken, condition, value);
            if (outcome.isEmpty() || (outcome.getAsLong() & 1) != (wanted ? value : 1 - value)) {
                return false;
            }
        }
        return true;
    }

    /** Empty if the term depends on more than the condition. */
    private static OptionalLong evaluate(Term term, Term condition, long value) {
        if (term.is(Terms.NUMBER) || term.equals(condition)) {
            return OptionalLong.of(term.is(Terms.NUMBER) ? term.number : value);
        }
        if (term.is(Terms.NOT)) {
            OptionalLong inner = evaluate(term.arguments[0], condition, value);
            return inner.isEmpty() ? inner : OptionalLong.of(~inner.getAsLong() & 1);
        }
        LongBinaryOperator operator =
                switch (term.name) {
                    case "eq" -> (a, b) -> a == b ? 1 : 0;
                    case "ne", "ne64" -> (a, b) -> a != b ? 1 : 0;
                    case "gt", "gt64" -> (a, b) -> a > b ? 1 : 0;
                    case "gtu", "gtu64" -> (a, b) -> Long.compareUnsigned(a, b) > 0 ? 1 : 0;
                    case "sub", "sub64" -> (a, b) -> a - b;
                    case "ior", "ior64" -> (a, b) -> a | b;
                    case "xor", "xor64" -> (a, b) -> a ^ b;
                    default -> null;
                };
        if (operator == null) {
            return OptionalLong.empty();
        }
        OptionalLong first = evaluate(term.arguments[0], condition, value);
        OptionalLong second = first.isEmpty() ? first : evaluate(term.arguments[1], condition, value);
        return second.isEmpty() ? second : OptionalLong.of(operator.applyAsLong(first.getAsLong(), second.getAsLong()));
    }
}
