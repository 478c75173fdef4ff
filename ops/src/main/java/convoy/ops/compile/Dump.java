package convoy.ops.compile;

import convoy.backend.PassListener;
import convoy.backend.Passes;
import convoy.backend.text.Escapes;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes {@code FUNCTION/NN-PASS.mir} for each function and pass, and the time that each took. For one thread. */
final class Dump implements PassListener {
    /** No function's directory has a hyphen in its name. */
    private static final String TIMES = "pass-times.tsv";

    /** File systems allow 255 bytes. */
    private static final int MAX_NAME = 200;

    private final Path directory;
    private final Map<String, Integer> namesakes = new HashMap<>();
    private final Map<String, Long> totals = new HashMap<>();
    private final StringBuilder rows = new StringBuilder();
    private @Nullable ConvoyException fault;

    /** Makes the directory, or clears it of an earlier dump, so that a bad one is reported before code is generated. */
    Dump(Path directory) {
        this.directory = directory;
        if (directory.toString().isEmpty()) {
            throw new ConvoyException("the directory for the dump has an empty name");
        }
        try {
            Files.createDirectories(directory);
            if (Files.exists(directory.resolve(TIMES))) {
                // The table names the functions. Any other directory is the user's, even a copy of one of ours.
                Set<String> dumped = new String(FileFaults.read(directory.resolve(TIMES)), StandardCharsets.UTF_8)
                        .lines()
                        .skip(1)
                        .map(row -> row.split("\t", -1)[0])
                        .collect(Collectors.toSet());
                for (Path entry : list(directory)) {
                    if (dumped.contains(String.valueOf(entry.getFileName()))) {
                        clear(entry);
                    }
                }
            }
        } catch (FileAlreadyExistsException e) {
            throw notADirectory(e);
        } catch (IOException e) {
            throw FileFaults.cannot("write", directory, e);
        }
        finish();
    }

    private static ConvoyException notADirectory(FileAlreadyExistsException cause) {
        return new ConvoyException(cause.getFile() + ": cannot write: it is not a directory", cause);
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }

    /** Removes only what a dump writes. */
    private static void clear(Path function) throws IOException {
        if (!Files.isDirectory(function, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        List<String> ours = Passes.stages().stream().map(Dump::fileName).toList();
        List<Path> all = list(function);
        List<Path> stale = all.stream()
                .filter(file -> ours.contains(String.valueOf(file.getFileName())))
                .toList();
        for (Path file : stale) {
            Files.delete(file);
        }
        if (!all.isEmpty() && stale.size() == all.size()) {
            Files.delete(function);
        }
    }

    private static String fileName(String pass) {
        return String.format(
                Locale.ROOT, "%02d-%s.%s", Passes.stages().indexOf(pass), pass, Passes.leavesMir(pass) ? "mir" : "txt");
    }

    /** One part of a path, and never {@code .} or {@code ..}, whatever an {@code asm} label has named the function. */
    private static String directoryName(String function) {
        String name = Escapes.escape(function).replaceFirst("^\\.", "%2E");
        return name.isEmpty() || name.length() > MAX_NAME
                ? name.substring(0, Math.min(name.length(), MAX_NAME)) + "~"
                        + ContentKey.ofText(function).hex().substring(0, 16)
                : name;
    }

    @Override
    public void after(String function, String pass, long nanoseconds, Supplier<String> text) {
        // The library may have a weak function that the program also defines.
        int count = namesakes.merge(function, pass.equals(Passes.stages().get(0)) ? 1 : 0, Integer::sum);
        String name = directoryName(function) + (count > 1 ? "~" + count : "");
        totals.merge(pass, nanoseconds, Long::sum);
        rows.append(row(name, pass, nanoseconds));
        Path file = directory.resolve(name).resolve(fileName(pass));
        try {
            if (fault == null) {
                Files.createDirectories(directory.resolve(name));
                Files.writeString(file, text.get());
            }
        } catch (FileAlreadyExistsException e) {
            fault = notADirectory(e);
        } catch (IOException e) {
            // Thrown here, it would pass for a fault of the function.
            fault = FileFaults.cannot("write", file, e);
        }
    }

    private static String row(String function, String pass, long nanoseconds) {
        return String.format(Locale.ROOT, "%s\t%s\t%.3f\n", function, pass, nanoseconds / 1e6);
    }

    /** Writes the times so far. Throws if any file could not be written. */
    void finish() {
        if (fault != null) {
            throw fault;
        }
        StringBuilder table = new StringBuilder("function\tpass\tmilliseconds\n");
        Passes.stages().stream()
                .filter(totals::containsKey)
                .forEach(pass -> table.append(row("(all)", pass, totals.getOrDefault(pass, 0L))));
        AtomicFile.write(directory.resolve(TIMES), table.append(rows).toString().getBytes(StandardCharsets.UTF_8));
    }
}
