package convoy.benchmarks.compiler;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts a campaign's cases, and prints each failure at once with the command that shows it. Thread-safe. */
final class Tally {
    private final Map<String, Integer> skipped = new TreeMap<>();
    private int passed;
    private int failed;

    /** {@code fault} is empty for a case that passed. */
    synchronized void add(Path machine, List<String> arguments, String fault) {
        if (fault.isEmpty()) {
            passed++;
            return;
        }
        failed++;
        System.out.println("FAILED convoy cc --run -a " + machine + " " + String.join(" ", arguments));
        fault.lines().limit(6).forEach(line -> System.out.println("    " + line));
    }

    synchronized void skip(String reason) {
        skipped.merge(reason, 1, Integer::sum);
    }

    synchronized int passed() {
        return passed;
    }

    synchronized int judged() {
        return passed + failed;
    }

    @Override
    public synchronized String toString() {
        StringBuilder text = new StringBuilder(passed + " passed, " + failed + " failed");
        skipped.forEach((reason, count) -> text.append(", " + count + " left out as " + reason));
        return text.toString();
    }
}
