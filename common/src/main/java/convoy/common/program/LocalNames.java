package convoy.common.program;

import java.util.List;
import java.util.stream.Collectors;

/** The names that local symbols have once they are linked: their own, and then their file's. */
public final class LocalNames {
    /** Stands between the two. */
    public static final String MARK = ".in.";

    private static final int MAX_LISTED = 5;

    private LocalNames() {}

    /** The first few of some symbols, for a message. */
    public static String listed(List<String> symbols) {
        String first =
                symbols.stream().limit(MAX_LISTED).map(LocalNames::described).collect(Collectors.joining(", "));
        return symbols.size() > MAX_LISTED ? first + " and " + (symbols.size() - MAX_LISTED) + " more" : first;
    }

    /** A local symbol comes with its file, since another file may have one of that name. */
    private static String described(String symbol) {
        String name = unqualified(symbol);
        return "'" + name + "'" + (name.equals(symbol) ? "" : " of " + symbol.substring(name.length() + MARK.length()));
    }

    /** The name in the source, without what linking added to a local symbol. */
    public static String unqualified(String symbol) {
        int mark = symbol.indexOf(MARK);
        return mark <= 0 ? symbol : symbol.substring(0, mark);
    }
}
