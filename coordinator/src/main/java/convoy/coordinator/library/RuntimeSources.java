package convoy.coordinator.library;

import static java.util.Objects.requireNonNull;

import convoy.common.ContentKey;
import convoy.common.OwnFiles;
import convoy.common.frontend.OperationHeader;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The runtime's C sources and headers, which are resources, and their copies on disk for Clang. */
public final class RuntimeSources {
    private static final String ROOT = "convoy/runtime";
    private static final String INCLUDE = "include/";
    private static final SortedMap<String, Long> CHECKSUMS = checksums();

    /** The resources among them are known by their checksums, and are read only if a copy is missing or damaged. */
    private record Headers(
            List<Operation> operations, Map<String, byte[]> generated, Map<String, Long> checksums, ContentKey key) {}

    private static @Nullable Headers latest;

    private RuntimeSources() {}

    private static SortedMap<String, Long> checksums() {
        SortedMap<String, Long> files = new TreeMap<>();
        OwnFiles.checksums(ROOT).forEach((name, sum) -> files.put(name.substring(ROOT.length() + 1), sum));
        return files;
    }

    /** Returns a directory in the cache that holds the library's headers and the operations' {@code tceops.h}. */
    public static Path headers(Path cacheDirectory, OperationSet operations) {
        Headers headers = headers(operations);
        Path directory = cacheDirectory.resolve("headers").resolve(headers.key().hex());
        headers.checksums().forEach((name, checksum) -> {
            byte[] generated = headers.generated().get(name);
            write(directory.resolve(name), checksum, () -> generated != null ? generated : resource(INCLUDE + name));
        });
        return directory;
    }

    /** Does the part of {@link #headers} that needs no cache directory, so that a caller can overlap it. */
    public static void prepareHeaders(OperationSet operations) {
        headers(operations);
    }

    private static synchronized Headers headers(OperationSet operations) {
        Headers headers = latest;
        if (headers == null || !headers.operations().equals(operations.custom())) {
            byte[] macros = OperationHeader.text(operations).getBytes(StandardCharsets.UTF_8);
            Map<String, byte[]> files = new TreeMap<>();
            files.put(
                    OperationHeader.PUBLIC_NAME,
                    ("#include <" + OperationHeader.NAME + ">\n").getBytes(StandardCharsets.UTF_8));
            files.put(OperationHeader.NAME, macros);
            Map<String, Long> checksums = new TreeMap<>();
            CHECKSUMS.forEach((name, checksum) -> {
                if (name.startsWith(INCLUDE)) {
                    checksums.put(name.substring(INCLUDE.length()), checksum);
                }
            });
            files.forEach((name, content) -> checksums.put(name, OwnFiles.checksum(content)));
            // As in the build id, a checksum stands for what is Convoy's own. What the user wrote is hashed whole.
            ContentKey key = ContentKey.of(
                    checksums.toString().getBytes(StandardCharsets.UTF_8),
                    operations.custom().isEmpty() ? new byte[0] : macros);
            headers = new Headers(operations.custom(), files, checksums, key);
            latest = headers;
        }
        return headers;
    }

    /** Reads the files whose paths start with the prefix, by the rest of their paths. */
    static Map<String, byte[]> read(String prefix) {
        Map<String, byte[]> files = new TreeMap<>();
        for (String name : CHECKSUMS.keySet()) {
            if (name.startsWith(prefix)) {
                files.put(name.substring(prefix.length()), resource(name));
            }
        }
        return files;
    }

    private static byte[] resource(String name) {
        return OwnFiles.read(ROOT + "/" + name).orElseThrow();
    }

    static ContentKey key(Map<String, byte[]> files) {
        List<byte[]> parts = new ArrayList<>();
        files.forEach((name, content) -> {
            parts.add(name.getBytes(StandardCharsets.UTF_8));
            parts.add(content);
        });
        return ContentKey.of(parts.toArray(byte[][]::new));
    }

    /** Writes the files that are missing or damaged. */
    static void write(Path directory, Map<String, byte[]> files) {
        files.forEach((name, content) -> write(directory.resolve(name), OwnFiles.checksum(content), () -> content));
    }

    private static void write(Path file, long checksum, Supplier<byte[]> content) {
        try {
            if (!Files.exists(file) || OwnFiles.checksum(Files.readAllBytes(file)) != checksum) {
                Files.createDirectories(requireNonNull(file.getParent()));
                AtomicFile.write(file, content.get());
            }
        } catch (IOException e) {
            throw FileFaults.cannot("write to the cache (choose another with --cache-dir)", file, e);
        }
    }
}
