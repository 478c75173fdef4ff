package convoy.ops.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a page of the manual claims.
 *
 * @param script its indented blocks, as one shell script
 * @param output the lines of its {@code text} blocks
 * @param samples the lines of its {@code sh} blocks, which need files or servers that a test lacks
 * @param java its {@code java} blocks
 */
record ManualPage(Path file, List<String> script, List<String> output, List<String> samples, List<String> java) {
    private static final String FENCE = "```";
    private static final String INDENT = "    ";

    static List<ManualPage> all() throws IOException {
        List<ManualPage> pages = new ArrayList<>(List.of(read(Invocation.ROOT.resolve("README.md"))));
        try (Stream<Path> files = Files.list(Invocation.ROOT.resolve("docs"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    private static ManualPage read(Path file) throws IOException {
        ManualPage page =
                new ManualPage(file, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String fence = "";
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith(FENCE)) {
                fence = fence.isEmpty() ? line : "";
                if (fence.equals(FENCE + "java")) {
                    page.java.add("");
                }
            } else if (fence.equals(FENCE + "java")) {
                page.java.add(page.java.remove(page.java.size() - 1) + line + "\n");
            } else if (fence.isEmpty() && line.startsWith(INDENT)) {
                page.script.add(line.substring(INDENT.length()));
            } else if (fence.equals(FENCE + "text") && !line.equals("...") && !line.isBlank()) {
                page.output.add(line);
            } else if (fence.equals(FENCE + "sh")) {
                page.samples.add(line);
            }
        }
        return page;
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }
}
