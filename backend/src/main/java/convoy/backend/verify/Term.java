package convoy.backend.verify;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A symbolic word. {@link Terms} makes one object of equal terms, so arguments are compared by identity. */
final class Term {
    final String name;
    final long number;
    final Term[] arguments;

    /** The order of creation. */
    int rank;

    Term(String name, long number, Term... arguments) {
        this.name = name;
        this.number = number;
        this.arguments = arguments;
    }

    boolean is(String kind) {
        return name.equals(kind);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Term term)
                || number != term.number
                || !name.equals(term.name)
                || arguments.length != term.arguments.length) {
            return false;
        }
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].rank != term.arguments[i].rank) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = name.hashCode() * 31 + Long.hashCode(number);
        for (Term argument : arguments) {
            hash = hash * 1021 + argument.rank;
        }
        return hash;
    }

    @Override
    public String toString() {
        return describe(4);
    }

    private String describe(int depth) {
        if (is(Terms.NUMBER)) {
            return Long.toString(number);
        }
        StringJoiner text = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (Term argument : arguments) {
            text.add(depth == 0 ? "..." : argument.describe(depth - 1));
        }
        return name + (number == 0 ? "" : "[" + number + "]") + text;
    }
}
