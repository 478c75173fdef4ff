package convoy.explore.machine;

import convoy.common.ConvoyException;
import java.util.Collection;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks the names that an edit is given. */
final class PartNames {
    /** What OpenASIP's schema allows, less the colon, which its assembler does not. */
    private static final Pattern VALID = Pattern.compile("[a-zA-Z][0-9a-zA-Z_]{0,199}");

    private PartNames() {}

    static void requireFree(String name, Collection<String> taken) {
        if (!VALID.matcher(name).matches()) {
            throw new ConvoyException("'" + name
                    + "' is not a valid name: start with a letter, and use up to 200 letters, digits and '_'");
        }
        if (taken.contains(name)) {
            throw new ConvoyException("the name '" + name + "' is taken");
        }
    }

    static <T> T find(String name, Collection<T> parts, Function<T, String> nameOf, String kind) {
        return parts.stream()
                .filter(part -> nameOf.apply(part).equals(name))
                .findFirst()
                .orElseThrow(() -> new ConvoyException("there is no " + kind + " '" + name + "'"
                        + (parts.isEmpty()
                                ? ""
                                : "; choose from " + parts.stream().map(nameOf).collect(Collectors.joining(", ")))));
    }
}
