package convoy.explore.profile;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Reads the sources that a program names, for showing beside their cycles. */
public final class SourceTexts {
    private static final long MAX_FILE_BYTES = 2 << 20;
    private static final long MAX_TOTAL_BYTES = 16 << 20;

    /** {@code note} says why the lines are missing or may be wrong, and is otherwise empty. */
    record Text(List<String> lines, String note) {}

    private final Path directory;
    private final Instant compiled;
    private long total;

    /** Relative names start from the directory. A file that is younger than the program may not match it. */
    public SourceTexts(Path directory, Instant compiled) {
        this.directory = directory;
        this.compiled = compiled;
    }

    Text read(String name) {
        try {
            Path file = directory.resolve(name);
            if (!Files.isRegularFile(file)) {
                return new Text(List.of(), "The file was not found. Run sim in the directory where cc ran.");
            }
            long size = Files.size(file);
            if (size > MAX_FILE_BYTES || total + size > MAX_TOTAL_BYTES) {
                return new Text(List.of(), "The page holds no file over 2 MiB, and 16 MiB of source in all.");
            }
            total += size;
            // Bytes that are not UTF-8 are replaced, and do not move any line.
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
            boolean changed = Files.getLastModifiedTime(file).toInstant().isAfter(compiled);
            return new Text(
                    text.replaceFirst("^\uFEFF", "").lines().toList(),
                    changed ? "The file has changed since the program was compiled, so lines may have moved." : "");
        } catch (IOException | InvalidPathException e) {
            return new Text(List.of(), "The file cannot be read.");
        }
    }
}
