package convoy.ops.cli.explore;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names programs after their first files, and those that share one after what sets them apart as well. */
final class ProgramNames {
    /** A program's first file, and its other words on the command line. */
    record Spelling(String file, List<String> words) {}

    private ProgramNames() {}

    /** Only programs that are spelled alike are told apart by a number. */
    static List<String> distinct(List<Spelling> programs) {
        Map<String, List<Spelling>> byFile = programs.stream().collect(Collectors.groupingBy(Spelling::file));
        Map<String, Integer> uses = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (Spelling program : programs) {
            List<Spelling> namesakes = requireNonNull(byFile.get(program.file()));
            Stream<String> own = options(program).stream()
                    .filter(option ->
                            !namesakes.stream().allMatch(other -> options(other).contains(option)));
            String name = Stream.concat(Stream.of(program.file()), own).collect(Collectors.joining(" "));
            int use = uses.merge(name, 1, Integer::sum);
            names.add(use == 1 ? name : name + " (" + use + ")");
        }
        return names;
    }

    /** A value stays with the option before it, as in {@code -D N=4} or {@code --effort 2}. */
    private static List<String> options(Spelling program) {
        List<String> options = new ArrayList<>();
        String last = "";
        for (String word : program.words()) {
            boolean isValue = !word.startsWith("-") && last.matches("-[DUILl]|--[a-z-]+");
            options.add(isValue ? options.remove(options.size() - 1) + " " + word : word);
            last = word;
        }
        return options;
    }
}
