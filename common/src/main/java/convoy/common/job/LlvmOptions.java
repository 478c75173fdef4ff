package convoy.common.job;

import convoy.common.ConvoyException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Decides which of LLVM's options a job may carry: those that tune its passes, and those that ask for remarks. Others
 * read or write files, print or start programs. A service must not do that for a job, and no cache key could cover it.
 */
public final class LlvmOptions {
    private static final int MAX_OPTIONS = 100;
    private static final int MAX_LENGTH = 500;

    private static final Pattern REMARKS = Pattern.compile("--?pass-remarks(-missed|-analysis)?=(.+)");
    private static final Pattern PLAIN = Pattern.compile("--?([a-z0-9-]+)(=-?[\\w.]+)?");
    private static final Pattern TUNING = Pattern.compile("(enable|disable|inline|unroll|vectorizer?|interleave"
            + "|force-(vector|target)|slp|licm|gvn|loop|jump|simplifycfg|instcombine|dse|lsr|misched|align|tail|max|min"
            + "|funcspec|x86|aarch64|prefer|pragma|runtime|hoist|sink|dwarf|switch|machine|combiner|scev)-.+"
            + "|.+-(threshold|limit|cost)|regalloc|fast-isel|global-isel");

    /** The members of those families that do more than tune. */
    private static final Pattern OTHER = Pattern.compile("dump|print|view|file|plugin|interactive|replay|instrument"
            + "|debug|advisor|symbolication|lvi|dcpl|enable-ml|align-branch$");

    private LlvmOptions() {}

    /** Throws if one of them is not admitted. */
    public static void check(List<String> options) {
        if (options.size() > MAX_OPTIONS || options.stream().anyMatch(option -> option.length() > MAX_LENGTH)) {
            throw new ConvoyException(
                    "-mllvm: a job can have " + MAX_OPTIONS + " options of " + MAX_LENGTH + " characters each");
        }
        for (String option : options) {
            if (!isAdmitted(option)) {
                throw new ConvoyException(
                        "-mllvm " + option + " is refused: only options that tune LLVM's passes or ask"
                                + " for remarks are passed on, as -NAME or -NAME=VALUE; see docs/linking.md");
            }
        }
    }

    public static boolean isAdmitted(String option) {
        Matcher plain = PLAIN.matcher(option);
        return REMARKS.matcher(option).matches()
                || (plain.matches()
                        && TUNING.matcher(plain.group(1)).matches()
                        && !OTHER.matcher(plain.group(1)).find());
    }

    /** The pattern of passes that the last such option gives. The kind is "", "-missed" or "-analysis". */
    public static Optional<Pattern> remarks(List<String> options, String kind) {
        Pattern passes = null;
        for (String option : options) {
            Matcher remarks = REMARKS.matcher(option);
            if (remarks.matches() && kind.equals(Objects.requireNonNullElse(remarks.group(1), ""))) {
                try {
                    passes = Pattern.compile(remarks.group(2));
                } catch (PatternSyntaxException e) {
                    throw new ConvoyException(
                            "'" + remarks.group(2) + "' is not a pattern of passes: " + e.getDescription(), e);
                }
            }
        }
        return Optional.ofNullable(passes);
    }

    public static boolean askForRemarks(List<String> options) {
        return options.stream().anyMatch(option -> REMARKS.matcher(option).matches());
    }
}
