package convoy.common.frontend;

/** For code that scans C text, and must not take what a literal holds for code. */
public final class Literals {
    /** A regular expression for a string or character literal. It is possessive, so a long one needs no deep stack. */
    public static final String QUOTED = "\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'";

    private Literals() {}
}
