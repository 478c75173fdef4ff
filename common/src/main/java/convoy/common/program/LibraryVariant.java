package convoy.common.program;

/** The linker replaces the C library's {@code X} by {@code X} with a suffix, where the library has that. It has at most one such. */
public enum LibraryVariant {
    /** The program passes no float to a variadic function. */
    NO_FLOATS("__nofloat"),
    /** Its formats need only the smaller {@code printf}. */
    PLAIN_FORMATS("__plain"),
    /** An output function has to look at its stream. */
    STREAMS("__streams"),
    /** A stream may be a file. */
    FILES("__files"),
    /** Standard output may be something else than the STDOUT operation. */
    HOOKED_OUTPUT("__hooked"),
    /** The machine lacks that operation. */
    HOSTED_OUTPUT("__hosted");

    private final String suffix;

    LibraryVariant(String suffix) {
        this.suffix = suffix;
    }

    public String of(String symbol) {
        return symbol + suffix;
    }
}
