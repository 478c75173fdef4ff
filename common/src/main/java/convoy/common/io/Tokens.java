package convoy.common.io;

import convoy.common.ConvoyException;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the names, numbers and symbols of a small text language. */
public final class Tokens {
    private final String text;
    private final Matcher token;
    private final Matcher skipped;
    private final BiFunction<Integer, String, ConvoyException> errors;
    private String current = "";
    private int start;
    private int end;
    private int previousStart;

    /**
     * Starts at the first token.
     *
     * @param blank matches one run of white space or one comment
     * @param errors makes an error from a line number, counted from 1, and a problem
     */
    public Tokens(String text, Pattern token, Pattern blank, BiFunction<Integer, String, ConvoyException> errors) {
        this.text = text;
        this.token = token.matcher(text);
        this.skipped = blank.matcher(text);
        this.errors = errors;
        next();
    }

    /** The current token; empty at the end. */
    public String peek() {
        return current;
    }

    /** Returns the current token and moves on. */
    public String next() {
        String taken = current;
        previousStart = start;
        start = end;
        while (skipped.region(start, text.length()).lookingAt()) {
            start = skipped.end();
        }
        end = token.region(start, text.length()).lookingAt() ? token.end() : Math.min(start + 1, text.length());
        current = text.substring(start, end);
        return taken;
    }

    public boolean accept(String wanted) {
        boolean present = current.equals(wanted);
        if (present) {
            next();
        }
        return present;
    }

    public void expect(String wanted) {
        if (!accept(wanted)) {
            throw expected("'" + wanted + "'");
        }
    }

    public boolean atName() {
        return !current.isEmpty()
                && current.charAt(0) < 128
                && (Character.isLetter(current.charAt(0)) || current.charAt(0) == '_');
    }

    public boolean atDigit() {
        return !current.isEmpty() && current.charAt(0) >= '0' && current.charAt(0) <= '9';
    }

    public String name() {
        if (!atName()) {
            throw expected("a name");
        }
        return next();
    }

    /** A decimal, {@code 0x} or {@code 0b} number of up to 64 bits, with an optional sign. */
    public long number() {
        boolean negative = !accept("+") && accept("-");
        int radix = current.startsWith("0x") ? 16 : current.startsWith("0b") ? 2 : 10;
        try {
            long value = Long.parseUnsignedLong(radix == 10 ? current : current.substring(2), radix);
            next();
            return negative ? -value : value;
        } catch (NumberFormatException e) {
            throw expected("a number of at most 64 bits");
        }
    }

    public long number(long minimum, long maximum) {
        long value = number();
        if (value < minimum || value > maximum) {
            throw error(value + " is not in the range " + minimum + " to " + maximum);
        }
        return value;
    }

    public ConvoyException expected(String what) {
        String shown = current.length() > 60 ? current.substring(0, 60) + "..." : current;
        String found = "'" + shown + "'";
        if (current.length() == 1 && (current.charAt(0) < ' ' || current.charAt(0) > '~')) {
            found = String.format("character U+%04X; the text must be plain ASCII or UTF-8", (int) current.charAt(0));
        }
        return errorAt(start, "expected " + what + ", found " + (current.isEmpty() ? "the end" : found));
    }

    /** An error about the token that was just taken. */
    public ConvoyException error(String problem) {
        return errorAt(previousStart, problem);
    }

    private ConvoyException errorAt(int position, String problem) {
        return errors.apply(text.substring(0, position).split("\r\n|\r|\n", -1).length, problem);
    }
}
