package convoy.common.program;

/** The names that local symbols have once they are linked: their own, and then their file's. */
public final class LocalNames {
    /** Stands between the two. */
    public static final String MARK = ".in.";

    private LocalNames() {}

    /** The name in the source, without what linking added to a local symbol. */
    public static String unqualified(String symbol) {
        int mark = symbol.indexOf(MARK);
        return mark <= 0 ? symbol : symbol.substring(0, mark);
    }
}
