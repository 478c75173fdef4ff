package convoy.ops.compile;

import java.nio.file.Path;
import java.util.List;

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
}
