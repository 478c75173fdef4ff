package convoy.ops.compile;

import convoy.common.frontend.Literals;
import convoy.common.job.Diagnostic;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warns where a constant suffers from oacc's 32-bit {@code long long} and {@code double}. */
final class LostBits {
    private static final String REMEDY = "'long long' and 'double' have 32 bits here; --abi=c99 gives them 64";

    /** Clang's own messages on the matter. The source line follows each, which tells a shift's type. */
    private static final Pattern NOTICED = Pattern.compile("integer literal is too large"
            + "|constant too (large|small) for type '(long )?double'"
            + "|overflow in expression.*type '(unsigned )?long long'"
            + "|shift count >= width.*\\n.*(\\d[uU]?(LL|ll)|long long|int64)");

    /** Comments and strings, which are skipped; a product of {@code long long} literals; any other word or number. */
    private static final Pattern TOKEN = Pattern.compile("//[^\\n]*+|(?s:/\\*.*?\\*/)"
            + "|" + Literals.QUOTED
            + "|(?<left>\\d{1,10})(?i:ull|llu)\\s*+\\*\\s*+(?<right>\\d{1,10})(?![\\d.xX])"
            + "|(?<double>(?:\\d++\\.\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,3})?)[lL]?(?![\\w.])"
            + "|[\\w.]++");

    private LostBits() {}

    /** Adds the remedy to Clang's messages where it applies. */
    static String explain(String messages) {
        return NOTICED.matcher(messages).find() ? messages + "\nnote: " + REMEDY : messages;
    }

    /** Finds the first constant in a file that loses bits without Clang saying so. */
    static Optional<Diagnostic> findSilentLoss(String file, String source, Diagnostic.Severity severity) {
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            if (losesBits(token)) {
                long line = source.substring(0, token.start())
                                .chars()
                                .filter(c -> c == '\n')
                                .count()
                        + 1;
                return Optional.of(Diagnostic.at(
                        new Diagnostic.Position(file, (int) line, 0),
                        severity,
                        "the constant " + token.group() + " loses bits: " + REMEDY));
            }
        }
        return Optional.empty();
    }

    private static boolean losesBits(Matcher token) {
        String literal = token.group("double");
        if (literal != null) {
            // As with 0.1, no digit is lost if the nearest float rounds back to what was written.
            BigDecimal written = new BigDecimal(literal).stripTrailingZeros();
            float stored = written.floatValue();
            return Float.isFinite(stored)
                    && stored != 0
                    && new BigDecimal(stored)
                                    .round(new MathContext(written.precision()))
                                    .compareTo(written)
                            != 0;
        }
        String left = token.group("left");
        return left != null
                && new BigInteger(left)
                                .multiply(new BigInteger(token.group("right")))
                                .bitLength()
                        > Integer.SIZE;
    }
}
