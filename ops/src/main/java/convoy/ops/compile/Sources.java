package convoy.ops.compile;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to compile, and how to read it.
 *
 * @param files C, C++, LLVM IR, objects made with {@code -c}, and archives of those
 * @param clangFlags such as {@code -I} and {@code -D}, one argument each
 * @param libraries names as given to {@code -l}
 */
public record Sources(
        List<Path> files, List<String> clangFlags, List<String> libraries, List<Path> libraryDirectories) {
    public static Sources of(List<Path> files, String... clangFlags) {
        return new Sources(files, List.of(clangFlags), List.of(), List.of());
    }

    Sources withFlag(String flag) {
        return new Sources(
                files, Stream.concat(clangFlags.stream(), Stream.of(flag)).toList(), libraries, libraryDirectories);
    }

    /** The default name for a file's object: in the working directory, with another extension. */
    public static Path objectName(Path source, String extension) {
        return Path.of(withExtension(String.valueOf(source.getFileName()), extension));
    }

    /** Completes a request for a {@code make} rule. Clang would name it after its own output, which is a pipe. */
    public static List<String> nameRule(List<String> given, Path object) {
        List<String> flags = new ArrayList<>(given);
        if (given.contains("-MMD") && !given.contains("-MF")) {
            flags.addAll(List.of("-MF", withExtension(object.toString(), ".d")));
        }
        if (given.contains("-MMD") && !given.contains("-MT") && !given.contains("-MQ")) {
            flags.addAll(List.of("-MQ", object.toString()));
        }
        return flags;
    }

    private static String withExtension(String file, String extension) {
        return file.replaceFirst("\\.[^./]*$", "") + extension;
    }
}
