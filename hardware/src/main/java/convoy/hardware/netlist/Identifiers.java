package convoy.hardware.netlist;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Hands out the identifiers of one scope. They differ in more than letter case, since some become file names. */
public final class Identifiers {
    private static final int MAX_LENGTH = 80;

    private static final Set<String> KEYWORDS =
            Set.of(Templates.resource("keywords.txt").split("\\s+"));

    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    /** A legal identifier that is as close to the wanted one as can be. */
    public String fresh(String wanted) {
        String stem = wanted.replaceAll("[^A-Za-z0-9]+", "_");
        // What is cut leaves room for a number, so that a name from one scope can be used as it is in another.
        stem = stem.length() > MAX_LENGTH ? stem.substring(0, MAX_LENGTH - 10) : stem;
        if (!stem.matches("[A-Za-z].*")) {
            stem = "n" + stem;
        }
        String name = stem;
        while (KEYWORDS.contains(name) || !taken.add(name.toLowerCase(Locale.ROOT))) {
            name = stem.replaceFirst("_$", "") + "_" + (lastNumbers.merge(stem, 1, Integer::sum) + 1);
        }
        return name;
    }

    /** A user's text as it can stand in a comment, after other words. */
    public static String quoted(String text) {
        return "'" + text.replaceAll("[^ -~]|[`\\\\*/\"]", "?") + "'";
    }
}
