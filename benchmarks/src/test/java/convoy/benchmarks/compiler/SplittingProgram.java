package convoy.benchmarks.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a program of several files from the patterns in {@code splitting/}, each of which uses something that a cut
 * could break.
 *
 * <p>Lines of four slashes divide a pattern. The first piece is its header, and each other one goes to a different file.
 * One of them defines {@code check$}, whose result is printed. A first comment that starts with {@code native:} keeps the
 * pattern from TTAs, and {@code once:} from being repeated. {@code $} becomes a suffix, and words after {@code @} become
 * random text that moves functions across the partitioner's limits.
 */
final class SplittingProgram {
    private static final Path PATTERNS = Path.of(
            System.getProperty("convoy.root"), "benchmarks/src/test/resources/convoy/benchmarks/compiler/splitting");
    private static final Pattern BLANK = Pattern.compile("@([A-Z]+)");
    private static final int MIN_FILES = 4;

    private final Random random;
    private final int fileCount;
    private final Map<String, String> files = new TreeMap<>();
    private final StringBuilder declarations = new StringBuilder();
    private final List<String> calls = new ArrayList<>();

    private SplittingProgram(Random random) {
        this.random = random;
        fileCount = MIN_FILES + random.nextInt(3);
    }

    /** Writes a program with every pattern that the target can take, some of them twice, and returns its files. */
    static List<Path> write(Path directory, Random random, boolean forTta) throws IOException {
        SplittingProgram program = new SplittingProgram(random);
        try (Stream<Path> patterns = Files.list(PATTERNS)) {
            for (Path pattern : patterns.sorted().toList()) {
                String text = Files.readString(pattern);
                int copies = text.startsWith("/* once:") || random.nextInt(4) > 0 ? 1 : 2;
                for (int i = 0; i < copies && !(forTta && text.startsWith("/* native:")); i++) {
                    program.add(pattern.getFileName().toString(), text);
                }
            }
        }
        program.addMain();
        Files.createDirectories(directory);
        List<Path> written = new ArrayList<>();
        for (Map.Entry<String, String> file : program.files.entrySet()) {
            written.add(Files.writeString(directory.resolve(file.getKey()), file.getValue()));
        }
        Collections.shuffle(written, random);
        return written;
    }

    private void add(String name, String pattern) {
        String suffix = "_" + calls.size();
        String text = BLANK.matcher(pattern.replace("$", suffix)).replaceAll(blank -> fill(blank.group(1)));
        List<String> pieces = List.of(text.split("////\n", -1));
        List<Integer> places = IntStream.range(0, fileCount).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(places, random);
        for (int i = 1; i < pieces.size(); i++) {
            String file = "file" + places.get(i - 1) + name.substring(name.indexOf('.'));
            files.merge(file, pieces.get(0) + pieces.get(i), String::concat);
        }
        declarations.append("unsigned check%s(unsigned);\n".formatted(suffix));
        calls.add("    printf(\"%s %%u\\n\", check%s(input));\n".formatted(name, suffix));
    }

    private String fill(String blank) {
        return switch (blank) {
            case "NUMBER" -> String.valueOf(4 + random.nextInt(1000));
            case "WEAK" -> oneOf("", "weak,");
            case "INLINE" -> oneOf("", "", "", "__attribute__((noinline))");
            case "WORK" -> work();
            case "IDLE" -> "{ volatile unsigned x = 1; " + work() + "}";
            default -> throw new IllegalArgumentException("a pattern has the unknown blank @" + blank);
        };
    }

    private String work() {
        return "x = (x ^ x >> 3) + %d; ".formatted(random.nextInt(100)).repeat(oneOf(0, 0, 1, 4, 20));
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void addMain() {
        Collections.shuffle(calls, random);
        files.put(
                "main.c",
                "int printf(const char *, ...);\n%svolatile unsigned input = %s;\nint main(void) {\n%s}\n"
                        .formatted(declarations, fill("NUMBER"), String.join("", calls)));
    }
}
