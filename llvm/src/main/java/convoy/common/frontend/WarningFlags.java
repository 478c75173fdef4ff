package convoy.common.frontend;

import convoy.common.job.Diagnostic.Severity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies Clang's warning options to the warnings that Convoy itself gives about a source. */
public final class WarningFlags {
    private WarningFlags() {}

    /** Empty if the flags silence the warning. It is on by default, and belongs to a group such as {@code literal-range}. */
    public static Optional<Severity> severity(List<String> flags, String group) {
        if (flags.contains("-w") || holds(flags, "-Wno-" + group, "-W" + group, "-Werror=" + group)) {
            return Optional.empty();
        }
        boolean isError = holds(flags, "-Werror=" + group, "-Wno-error=" + group)
                || (!flags.contains("-Wno-error=" + group) && holds(flags, "-Werror", "-Wno-error"));
        return Optional.of(isError ? Severity.ERROR : Severity.WARNING);
    }

    /** Whether a flag is given, and none of those that undo it follows. */
    private static boolean holds(List<String> flags, String flag, String... opposites) {
        int at = flags.lastIndexOf(flag);
        return at >= 0 && Stream.of(opposites).allMatch(opposite -> flags.lastIndexOf(opposite) < at);
    }
}
