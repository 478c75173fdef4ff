package convoy.backend.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shape of every line: {@code name = head operands if guard -> targets [attributes]}. Only the head is required.
 *
 * @param inverted whether the guard follows {@code unless} rather than {@code if}
 */
record Statement(
        @Nullable String name,
        String head,
        List<String> operands,
        @Nullable String guard,
        boolean inverted,
        List<String> targets,
        Attributes attributes) {

    Statement(String head, List<String> operands, Attributes attributes) {
        this(null, head, operands, null, false, List.of(), attributes);
    }

    /** Takes a line without its comment and its outer spaces. */
    static Statement parse(String line) {
        int bracket = line.indexOf('[');
        if (bracket >= 0 && !line.endsWith("]")) {
            throw new IllegalArgumentException("the attributes need a ] at the end of the line");
        }
        Attributes attributes = Attributes.parse(bracket < 0 ? "" : line.substring(bracket + 1, line.length() - 1));
        List<String> words =
                new ArrayList<>(Attributes.split((bracket < 0 ? line : line.substring(0, bracket)).strip(), "[\\s,]+"));
        String name = words.indexOf("=") == 1 ? words.get(0) : null;
        words.subList(0, name == null ? 0 : 2).clear();
        List<String> targets = takeAfter("->", words);
        boolean inverted = words.contains("unless");
        List<String> guard = takeAfter(inverted ? "unless" : "if", words);
        if (words.isEmpty() || guard.size() > 1) {
            throw new IllegalArgumentException(words.isEmpty() ? "the operation is missing" : "a guard is one value");
        }
        return new Statement(
                name,
                words.get(0),
                words.subList(1, words.size()),
                guard.isEmpty() ? null : guard.get(0),
                inverted,
                targets,
                attributes);
    }

    private static List<String> takeAfter(String mark, List<String> words) {
        int at = words.indexOf(mark);
        if (at < 0) {
            return List.of();
        }
        if (at == words.size() - 1) {
            throw new IllegalArgumentException("something must follow '" + mark + "'");
        }
        List<String> taken = List.copyOf(words.subList(at + 1, words.size()));
        words.subList(at, words.size()).clear();
        return taken;
    }

    String onlyOperand() {
        if (operands.size() != 1) {
            throw new IllegalArgumentException("'" + head + "' takes one operand");
        }
        return operands.get(0);
    }

    @Override
    public String toString() {
        return (name == null ? "" : name + " = ")
                + head
                + (operands.isEmpty() ? "" : " " + String.join(", ", operands))
                + (guard == null ? "" : (inverted ? " unless " : " if ") + guard)
                + (targets.isEmpty() ? "" : " -> " + String.join(", ", targets))
                + attributes;
    }
}
