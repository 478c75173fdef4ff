package convoy.ops.compile;

import convoy.common.frontend.Clang;
import convoy.common.frontend.ToolRun;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a compile would read at this moment, as Clang itself tells it. Nothing here knows how headers are searched for.
 *
 * @param command the arguments that Clang's driver gives to the compiler proper, without the sources
 * @param files the source, and all that the preprocessor found for it: included, embedded or merely asked about
 * @param drained the preprocessor's output, if it has read a pipe or device, which would not give the same again
 */
record Dependencies(
        List<String> command, List<String> files, @Nullable ToolRun drained) {
    private static final String TARGET = "convoy-dependencies";

    /**
     * Puts a rule for {@code make} among Clang's messages. A file for it would need a disk with room. Clang deletes the
     * rule's file when a header is missing, so the name must be one that not even root can delete, unlike {@code
     * /dev/stderr}.
     */
    private static final List<String> RULE_AMONG_MESSAGES =
            List.of("-MT", TARGET, "-MF", "/dev/fd/2", "-Xclang", "-module-file-deps");

    /** Has a compile tell which files it read. */
    static final List<String> REPORT =
            Stream.concat(Stream.of("-MD"), RULE_AMONG_MESSAGES.stream()).toList();

    private static final Pattern RULE = Pattern.compile("(?m)^" + TARGET + ":((?:\\\\\\n|[^\\n])*+)\\n?");
    private static final Pattern FILE = Pattern.compile("(?:\\\\[ #]|[^\\s])++");
    private static final Pattern COMMAND = Pattern.compile("(?m)^ \".*?\" -cc1 (.*)");
    private static final Pattern ARGUMENT = Pattern.compile("\"((?:\\\\.|[^\"\\\\])*+)\"|\\S++");

    /**
     * Runs the preprocessor on sources of one language, and leaves out those on which it fails. One process serves them
     * all, since its start costs several times as much as a typical file.
     */
    static Map<Path, Dependencies> scan(Clang clang, List<Path> sources, List<String> flags)
            throws InterruptedException {
        List<String> names = sources.stream().map(Path::toString).toList();
        List<String> action = new ArrayList<>(RULE_AMONG_MESSAGES);
        // The texts of several sources would run together.
        boolean alone = sources.size() == 1;
        action.addAll(alone ? List.of("-E", "-MD") : List.of("-M"));
        action.addAll(List.of("-v", "-w"));
        // The driver would start a process for each source that it sees.
        names.subList(0, names.size() - 1).forEach(name -> action.addAll(List.of("-Xclang", name)));
        ToolRun run = clang.run(Path.of(""), names.get(names.size() - 1), flags, action);

        List<String> rules = rules(run.messages());
        Optional<List<String>> command = command(run.messages(), names);
        Map<Path, Dependencies> found = new HashMap<>();
        if (run.succeeded() && command.isPresent() && rules.size() == rulesAfter(sources.size())) {
            for (int i = 0; i < sources.size(); i++) {
                List<String> files = files(rules.get(rulesAfter(i)));
                boolean drained =
                        alone && files.stream().map(File::new).anyMatch(file -> file.exists() && !file.isFile());
                found.put(
                        sources.get(i),
                        new Dependencies(command.get(), files, drained ? new ToolRun(true, run.output(), "") : null));
            }
        } else if (!alone) {
            for (Path source : sources) {
                found.putAll(scan(clang, List.of(source), flags));
            }
        }
        return found;
    }

    /** After each source, Clang writes its rule, and then those of all earlier ones again. */
    private static int rulesAfter(int sources) {
        return sources * (sources + 1) / 2;
    }

    /** Whether a compile with the flags of {@link #REPORT} found just these files. */
    boolean areThoseOf(ToolRun run) {
        return rules(run.messages()).stream().map(Dependencies::files).toList().equals(List.of(files));
    }

    static ToolRun withoutReport(ToolRun run) {
        return new ToolRun(
                run.succeeded(),
                run.output(),
                RULE.matcher(run.messages()).replaceAll("").strip());
    }

    private static List<String> rules(String messages) {
        return RULE.matcher(messages).results().map(rule -> rule.group(1)).toList();
    }

    private static List<String> files(String rule) {
        return FILE.matcher(rule.replace("\\\n", " "))
                .results()
                .map(file ->
                        file.group().replace("\\ ", " ").replace("\\#", "#").replace("$$", "$"))
                .toList();
    }

    private static Optional<List<String>> command(String messages, List<String> sources) {
        Matcher line = COMMAND.matcher(messages);
        if (!line.find()) {
            return Optional.empty();
        }
        List<String> given = ARGUMENT.matcher(line.group(1))
                .results()
                .map(Dependencies::unquoted)
                .toList();
        // What is left must not depend on which sources were scanned together, nor name an output.
        List<String> kept = new ArrayList<>(given);
        for (String option : List.of("-main-file-name", "-dependency-file")) {
            int at = kept.indexOf(option);
            if (at >= 0) {
                kept.subList(at, at + 2).clear();
            }
        }
        kept.removeAll(List.of("-E", "-Eonly", "-w", "-o", "-"));
        sources.stream().filter(kept::contains).forEach(source -> kept.remove(kept.lastIndexOf(source)));
        return Optional.of(kept);
    }

    private static String unquoted(MatchResult argument) {
        String quoted = argument.group(1);
        return quoted == null ? argument.group() : quoted.replaceAll("\\\\(.)", "$1");
    }
}
