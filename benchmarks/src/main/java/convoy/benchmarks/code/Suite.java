package convoy.benchmarks.code;

import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * A folder of programs with their expected outputs. A program is {@code NAME.c} beside {@code NAME.expected}, or a folder
 * {@code NAME} of C files and one called {@code expected}.
 */
public record Suite(Path directory) {
    public List<String> programs() {
        return list(directory).stream()
                .map(path -> FilenameUtils.removeExtension(String.valueOf(path.getFileName())))
                .distinct()
                .filter(name -> Files.isRegularFile(expectedFile(name)))
                .toList();
    }

    public List<Path> sources(String program) {
        Path folder = directory.resolve(program);
        return Files.isDirectory(folder)
                ? list(folder).stream()
                        .filter(file -> file.toString().endsWith(".c"))
                        .toList()
                : List.of(directory.resolve(program + ".c"));
    }

    public String expected(String program) {
        return new String(FileFaults.read(expectedFile(program)), StandardCharsets.UTF_8).replace("\r\n", "\n");
    }

    private Path expectedFile(String program) {
        Path folder = directory.resolve(program);
        return Files.isDirectory(folder) ? folder.resolve("expected") : directory.resolve(program + ".expected");
    }

    static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw FileFaults.cannot("read", folder, e);
        }
    }
}
