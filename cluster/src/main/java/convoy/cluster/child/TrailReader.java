package convoy.cluster.child;

import convoy.common.CrashTrail;
import convoy.common.program.LocalNames;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Picks the {@link CrashTrail}, and the log of LLVM's passes, out of a child's standard error. */
record TrailReader(Consumer<String> place) {
    private static final Pattern LOG =
            Pattern.compile("(Running|Skipping|Invalidating|Clearing) (pass|analysis|all analysis)");

    /** A pass runs on {@code [module]}, on {@code (f, g)} of the call graph, on {@code f}, or on {@code loop %l in function f}. */
    private static final Pattern PASS = Pattern.compile(
            "Running pass: (?<pass>.+?) on (?:loop .* in function )?(?<unit>.+?)(?: \\(\\d+ (?:instruction|node)s?\\))?");

    /** Returns whether the line was one of those, and tells the place if it names one. */
    boolean read(String line) {
        if (line.startsWith(CrashTrail.PREFIX)) {
            String[] subject = line.substring(CrashTrail.PREFIX.length()).split(" ", 2);
            place.accept("in " + subject[0] + (subject.length > 1 ? " " + LocalNames.unqualified(subject[1]) : ""));
            return true;
        }
        Matcher running = PASS.matcher(line);
        if (running.matches()) {
            place.accept(describe(running.group("unit")) + "in LLVM's " + running.group("pass"));
        }
        return LOG.matcher(line).lookingAt();
    }

    private static String describe(String unit) {
        if (unit.equals("[module]")) {
            return "";
        }
        return Arrays.stream(unit.replaceAll("^\\(|\\)$", "").split(", ", -1))
                .map(LocalNames::unqualified)
                .collect(Collectors.joining(" or ", "in function ", ", "));
    }
}
