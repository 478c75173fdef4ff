package convoy.ops.compile;

import convoy.common.ContentKey;
import convoy.common.store.FileFaults;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that one compile read: the source itself and its headers, spelled as Clang found them. */
record Dependencies(List<String> files) {
    private static final Pattern WORD = Pattern.compile("(?:\\\\[ #]|[^\\s])++");
    private static final List<String> SEARCH_FLAGS = List.of("-I", "-isystem", "-iquote", "-idirafter");

    private static final String PROBE = "__has_include";
    private static final Pattern PROBED_HEADER = Pattern.compile("(?:_next)?\\s*\\(\\s*[<\"]([^>\"\\n]+)[>\"]");
    private static final Pattern TEST_FOR_PROBE = Pattern.compile("(ifn?def|defined)[\\s(]*$|#\\s*(endif|else)\\b");

    /** Stands for a directory of Convoy's own headers, whose content the key covers already. */
    private static final String OWN = "<own>/";

    /** Reads the rule that Clang writes for {@code make}. */
    static Dependencies ofRule(Path rule, List<Path> ownDirectories) {
        // Clang writes no rule for a file that is already preprocessed.
        String text = Files.exists(rule) ? new String(FileFaults.read(rule), StandardCharsets.UTF_8) : "";
        List<String> files = new ArrayList<>();
        for (Matcher word = WORD.matcher(text.substring(text.indexOf(':') + 1).replace("\\\n", " ")); word.find(); ) {
            String file = word.group().replace("\\ ", " ").replace("\\#", "#").replace("$$", "$");
            for (Path directory : ownDirectories) {
                file = file.replace(directory + "/", OWN);
            }
            files.add(file);
        }
        return new Dependencies(files);
    }

    static Dependencies decode(byte[] encoded) {
        return new Dependencies(
                new String(encoded, StandardCharsets.UTF_8).lines().toList());
    }

    byte[] encode() {
        return String.join("\n", files).getBytes(StandardCharsets.UTF_8);
    }

    /**
     * Extends a key by the files' present content, and by which other files exist that a search could find in their
     * place. Empty if the result cannot be told from those.
     */
    Optional<ContentKey> key(ContentKey base, List<String> flags) {
        List<String> parts = new ArrayList<>(List.of(base.hex()));
        Set<String> directories = new TreeSet<>(List.of("", "/usr/local/include/"));
        for (int i = 0; i + 1 < flags.size(); i++) {
            if (SEARCH_FLAGS.contains(flags.get(i))) {
                directories.add(flags.get(i + 1) + "/");
            }
        }
        Set<String> spellings = new TreeSet<>();
        for (String file : files) {
            for (int slash = file.indexOf('/'); slash >= 0; slash = file.indexOf('/', slash + 1)) {
                spellings.add(file.substring(slash + 1));
            }
            if (!file.startsWith(OWN)) {
                spellings.add(file);
                directories.add(file.substring(0, file.lastIndexOf('/') + 1));
                byte[] content;
                try {
                    content = Files.readAllBytes(Path.of(file));
                } catch (IOException gone) {
                    return Optional.empty();
                }
                if (!addProbedHeaders(new String(content, StandardCharsets.ISO_8859_1), spellings)) {
                    return Optional.empty();
                }
                parts.add(file + " " + ContentKey.of(content));
            }
        }
        for (String directory : directories) {
            spellings.stream()
                    .map(spelling -> directory + spelling)
                    .filter(candidate -> new File(candidate).exists())
                    .forEach(parts::add);
        }
        return Optional.of(ContentKey.ofText(parts.toArray(String[]::new)));
    }

    /** Adds the headers whose existence the text asks about. False if a macro hides one's name. */
    private static boolean addProbedHeaders(String text, Set<String> spellings) {
        for (int at = text.indexOf(PROBE); at >= 0; at = text.indexOf(PROBE, at + 1)) {
            Matcher probe = PROBED_HEADER.matcher(text).region(at + PROBE.length(), text.length());
            if (probe.lookingAt()) {
                spellings.add(probe.group(1));
            } else if (!TEST_FOR_PROBE
                    .matcher(text.substring(text.lastIndexOf('\n', at) + 1, at))
                    .find()) {
                return false;
            }
        }
        return true;
    }

    /** Whether a file was saved while Clang ran, so that it may have read other content than the key covers. */
    boolean changedSince(long millis) {
        return files.stream().anyMatch(file -> new File(file).lastModified() >= millis);
    }
}
