package convoy.ops.compile;

import convoy.common.ContentKey;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The state of a compile's input files. If two snapshots are equal, Clang can have read nothing else between them.
 *
 * @param key covers the command, and the files' names and content
 * @param stamps change when a file is written or replaced, even if that is undone
 */
record Snapshot(ContentKey key, Map<Path, Map<String, Object>> stamps) {
    /** Names the working directory, but reaches no bitcode. */
    private static final String COVERAGE_DIRECTORY = "-fcoverage-compilation-dir=";

    /**
     * Empty if an input has no lasting content, as with a device.
     *
     * @param own directories whose content the caller's key covers, and whose place does not matter
     */
    static Optional<Snapshot> of(Dependencies dependencies, List<Path> own) {
        List<String> parts = new ArrayList<>();
        Set<String> files = new LinkedHashSet<>(dependencies.files());
        for (String argument : dependencies.command()) {
            if (!argument.startsWith(COVERAGE_DIRECTORY)) {
                parts.add(withoutPlaces(argument, own));
                namedFiles(argument).forEach(files::add);
            }
        }
        Map<Path, Map<String, Object>> stamps = new HashMap<>();
        Map<Object, String> firstNames = new HashMap<>();
        try {
            for (String name : files) {
                Path file = Path.of(name).toAbsolutePath();
                parts.add(withoutPlaces(name, own));
                if (own.stream().noneMatch(file::startsWith)) {
                    if (!Files.isRegularFile(file)) {
                        return Optional.empty();
                    }
                    stamp(file, stamps);
                    parts.add(ContentKey.of(Files.readAllBytes(file)).hex());
                    // To "#pragma once", a link differs from a copy.
                    parts.add(firstNames.computeIfAbsent(Files.getAttribute(file, "fileKey"), identity -> name));
                }
            }
        } catch (IOException | InvalidPathException unreadable) {
            return Optional.empty();
        }
        return Optional.of(new Snapshot(ContentKey.ofText(parts.toArray(String[]::new)), stamps));
    }

    /** As {@code equals}, whose first call on a record takes Java longer than Clang takes for a small file. */
    boolean isSameAs(Snapshot other) {
        return key.hex().equals(other.key.hex()) && stamps.equals(other.stamps);
    }

    /** Profiles, plugins, seeds and the like bypass the preprocessor, so any word that names a file counts as read. */
    private static Stream<String> namedFiles(String argument) {
        Stream<String> values = Stream.of(argument, argument.substring(argument.indexOf('=') + 1));
        return Stream.concat(values, Arrays.stream(argument.split("[=,;]"))).filter(word -> new File(word).isFile());
    }

    private static String withoutPlaces(String text, List<Path> own) {
        String result = text;
        for (Path directory : own) {
            result = result.replace(directory.toString(), "<own>");
        }
        return result;
    }

    /** Stamps the file, and every directory and link on the way to it. */
    private static void stamp(Path file, Map<Path, Map<String, Object>> stamps) throws IOException {
        for (Path step = file; step != null && !stamps.containsKey(step); step = step.getParent()) {
            Map<String, Object> stamp = new HashMap<>(Files.readAttributes(
                    step, "unix:fileKey,ctime,lastModifiedTime,isDirectory", LinkOption.NOFOLLOW_LINKS));
            // A new entry in a directory is no news, and sets both of its times. Moving the directory sets only one.
            Object modified = stamp.remove("lastModifiedTime");
            if (Objects.equals(stamp.get("isDirectory"), true)) {
                stamp.remove("ctime", modified);
            }
            stamps.put(step, stamp);
            if (Files.isSymbolicLink(step)) {
                stamp(step.resolveSibling(Files.readSymbolicLink(step)), stamps);
            }
        }
    }
}
