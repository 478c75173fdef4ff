package convoy.backend;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Matches a printed function against a test's expectations, as LLVM's FileCheck does. A pattern is a run of whole words
 * in a line. In it, {@code $name} stands for a value or a block: any at first, and the same one from then on.
 */
final class FileCheck {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");

    private final Map<String, String> bound = new HashMap<>();

    private FileCheck() {}

    /**
     * The first expectation that is not met. Each {@code check: PATTERN} must match a later line than the one before
     * it, {@code not: PATTERN} must match no line, and {@code unchanged} wants the output to equal the input.
     */
    static Optional<String> firstMiss(List<String> expectations, String input, String output) {
        FileCheck check = new FileCheck();
        List<String> lines = output.lines().toList();
        int next = 0;
        for (String expectation : expectations) {
            String[] parts = expectation.split(": ", 2);
            boolean met =
                    switch (parts[0]) {
                        case "check" -> {
                            next = check.find(parts[1], lines, next) + 1;
                            yield next > 0;
                        }
                        case "not" -> check.find(parts[1], lines, 0) < 0;
                        case "unchanged" -> output.equals(input);
                        default -> throw new IllegalArgumentException("'" + expectation + "' is no expectation");
                    };
            if (!met) {
                return Optional.of(expectation);
            }
        }
        return Optional.empty();
    }

    /** The first line from {@code start} on that matches, or -1. */
    private int find(String pattern, List<String> lines, int start) {
        List<String> fresh = new ArrayList<>();
        StringBuilder regex = new StringBuilder("(?<![\\w.%])");
        int end = 0;
        for (Matcher variable = VARIABLE.matcher(pattern); variable.find(); end = variable.end()) {
            String name = variable.group(1);
            regex.append(Pattern.quote(pattern.substring(end, variable.start())));
            if (bound.containsKey(name)) {
                regex.append(Pattern.quote(bound.get(name)));
            } else if (fresh.contains(name)) {
                regex.append("\\k<").append(name).append('>');
            } else {
                fresh.add(name);
                regex.append("(?<").append(name).append(">[%b]\\d+)");
            }
        }
        Pattern compiled = Pattern.compile(regex + Pattern.quote(pattern.substring(end)) + "(?!\\w)");
        for (int i = start; i < lines.size(); i++) {
            Matcher match = compiled.matcher(lines.get(i));
            if (match.find()) {
                fresh.forEach(name -> bound.put(name, match.group(name)));
                return i;
            }
        }
        return -1;
    }
}
