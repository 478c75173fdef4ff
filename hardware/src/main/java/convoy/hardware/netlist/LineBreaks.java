package convoy.hardware.netlist;

import java.util.stream.Collectors;

/** Breaks long expressions, before an operator or after a comma. */
final class LineBreaks {
    private static final int COLUMNS = 120;
    private static final String INDENT = "\n      ";

    private LineBreaks() {}

    static String insert(String text) {
        return text.lines().map(LineBreaks::broken).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String broken(String line) {
        StringBuilder lines = new StringBuilder();
        int start = 0;
        while (line.length() - start > COLUMNS - (start == 0 ? 0 : INDENT.length()) && !line.contains("//")) {
            int limit = start + COLUMNS - INDENT.length();
            int cut = Math.max(line.lastIndexOf(" | ", limit), line.lastIndexOf(" : ", limit));
            if (cut <= start) {
                cut = line.lastIndexOf(", ", limit) + 1;
            }
            if (cut <= start) {
                break;
            }
            lines.append(line, start, cut).append(INDENT);
            start = cut + 1;
        }
        return lines.append(line, start, line.length()).toString();
    }
}
