package convoy.coordinator.library;

import static java.util.Objects.requireNonNull;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.OwnFiles;
import convoy.common.frontend.OperationHeader;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The runtime's C sources and headers, which are resources, and their copies on disk for Clang. */
public final class RuntimeSources {
    private static final String ROOT = "convoy/runtime";
    private static final String INCLUDE = "include/";
    private static final int SEAL_BYTES = "/* 01234567 */\n".length();
    private static final SortedMap<String, Long> CHECKSUMS = checksums();

    private RuntimeSources() {}

    private static SortedMap<String, Long> checksums() {
        SortedMap<String, Long> files = new TreeMap<>();
        OwnFiles.checksums(ROOT).forEach((name, sum) -> files.put(name.substring(ROOT.length() + 1), sum));
        return files;
    }

    /** Returns a directory in the cache that holds the library's headers and the operations' {@code tceops.h}. */
    public static Path headers(Path cacheDirectory, OperationSet operations) {
        // The build id covers the library's headers and the base operations' macros, which so need not be read or made.
        String custom = operations.custom().isEmpty() ? "" : OperationHeader.text(operations);
        Path directory = cacheDirectory
                .resolve("headers")
                .resolve(ContentKey.ofText(BuildId.current().hex(), custom).hex());
        CHECKSUMS.forEach((name, checksum) -> {
            if (name.startsWith(INCLUDE)) {
                write(
                        directory.resolve(name.substring(INCLUDE.length())),
                        found -> OwnFiles.checksum(found) == checksum,
                        () -> resource(name));
            }
        });
        byte[] include = ("#include <" + OperationHeader.NAME + ">\n").getBytes(StandardCharsets.UTF_8);
        write(directory, Map.of(OperationHeader.PUBLIC_NAME, include));
        write(
                directory.resolve(OperationHeader.NAME),
                found -> found.length > SEAL_BYTES
                        && Arrays.equals(found, sealed(Arrays.copyOf(found, found.length - SEAL_BYTES))),
                () -> sealed(OperationHeader.text(operations).getBytes(StandardCharsets.UTF_8)));
        return directory;
    }

    /** A header followed by a comment with its checksum, which shows later whether it is intact. */
    private static byte[] sealed(byte[] header) {
        String seal = "/* " + HexFormat.of().toHexDigits((int) OwnFiles.checksum(header)) + " */\n";
        return ByteBuffer.allocate(header.length + SEAL_BYTES)
                .put(header)
                .put(seal.getBytes(StandardCharsets.US_ASCII))
                .array();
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
        files.forEach((name, content) ->
                write(directory.resolve(name), found -> Arrays.equals(found, content), () -> content));
    }

    private static void write(Path file, Predicate<byte[]> isIntact, Supplier<byte[]> content) {
        try {
            if (!Files.exists(file) || !isIntact.test(Files.readAllBytes(file))) {
                Files.createDirectories(requireNonNull(file.getParent()));
                AtomicFile.write(file, content.get());
            }
        } catch (IOException e) {
            throw FileFaults.cannot("write to the cache (choose another with --cache-dir)", file, e);
        }
    }
}
