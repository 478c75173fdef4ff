package convoy.backend.verify;

import java.io.Serial;

/** Ends a check at a mismatch after which the two sides can no longer be followed in step. */
final class Mismatch extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    Mismatch(String problem) {
        super(problem);
    }

    static void unlessEqual(Object place, Term expected, Term actual) {
        if (!expected.equals(actual)) {
            throw new Mismatch(place + " is " + actual + " instead of " + expected);
        }
    }
}
