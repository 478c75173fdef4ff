package convoy.common.llvm;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What to take from a module.
 *
 * @param regions each is outlined first, and the new function is what gets selected
 * @param recursive whether functions that the selected ones call directly are selected too, and so on
 */
public record Selection(List<Symbols> symbols, List<Blocks> regions, boolean recursive) {
    /**
     * Symbols of one kind. There must be at least one.
     *
     * @param text the name, or the pattern that {@code pattern} was compiled from
     */
    public record Symbols(
            Symbol.Kind kind, String text, @Nullable Predicate<String> pattern) {
        public static Symbols named(Symbol.Kind kind, String name) {
            return new Symbols(kind, name, null);
        }

        boolean matches(String name) {
            return pattern == null ? name.equals(text) : pattern.test(name);
        }

        @Override
        public String toString() {
            String noun = kind == Symbol.Kind.VARIABLE
                    ? "global variable"
                    : kind.name().toLowerCase(Locale.ROOT);
            return noun + (pattern == null ? " named '" : " that matches '") + text + "'";
        }
    }

    /** A region with one entry. A block without a name goes by its number in IR text. */
    public record Blocks(String function, List<String> names) {
        public Blocks {
            if (function.isEmpty() || names.isEmpty()) {
                throw new IllegalArgumentException("a region needs a function and at least one block");
            }
        }

        @Override
        public String toString() {
            return function + ":" + String.join(";", names);
        }
    }
}
