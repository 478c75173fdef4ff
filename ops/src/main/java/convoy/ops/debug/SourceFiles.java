package convoy.ops.debug;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Source;

/**
 * Relates the files that a program names to those that an editor has open. A program names a file as the compiler was
 * given it, relative to the compiler's working directory, which is not stored.
 */
final class SourceFiles {
    private final List<Path> directories;
    private final Set<String> named = new TreeSet<>();
    private final Map<String, Optional<Path>> found = new HashMap<>();

    SourceFiles(ProgramIndex index, List<Path> directories) {
        this.directories = directories;
        Stream.concat(
                        index.program.instructions().stream()
                                .flatMap(instruction -> instruction.moves().stream())
                                .flatMap(move -> Stream.ofNullable(move.line())),
                        index.routines().stream()
                                .flatMap(routine -> routine.rows().stream())
                                .flatMap(row -> Stream.ofNullable(row.line())))
                .flatMap(line -> line.frames().stream())
                .forEach(line -> named.add(line.file()));
    }

    Optional<Path> path(String file) {
        return found.computeIfAbsent(
                file,
                unused -> parse(file)
                        .flatMap(relative -> directories.stream()
                                .map(directory -> directory.resolve(relative).normalize())
                                .filter(Files::isRegularFile)
                                .findFirst()));
    }

    /** The program's names for an editor's file. A file that was not found is taken to be it if its path ends alike. */
    Set<String> namesOf(String editorPath) {
        Path wanted = parse(editorPath).orElse(Path.of(""));
        Set<String> names = named.stream()
                .filter(file -> path(file).filter(path -> isSame(path, wanted)).isPresent())
                .collect(Collectors.toSet());
        if (!names.isEmpty()) {
            return names;
        }
        Optional<String> closest = named.stream()
                .filter(file -> path(file).isEmpty()
                        && parse(file.replaceFirst("^(\\.\\.?/)+", ""))
                                .filter(wanted::endsWith)
                                .isPresent())
                .max(Comparator.comparingInt(String::length));
        closest.ifPresent(file -> found.put(file, Optional.of(wanted)));
        return closest.map(Set::of).orElse(Set.of());
    }

    private static Optional<Path> parse(String path) {
        try {
            return Optional.of(Path.of(path).normalize());
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }

    /** A file that was not found has only a name. */
    Source source(String file) {
        Source source = new Source();
        source.setName(file.substring(file.lastIndexOf('/') + 1));
        path(file).ifPresent(path -> source.setPath(path.toString()));
        return source;
    }
}
