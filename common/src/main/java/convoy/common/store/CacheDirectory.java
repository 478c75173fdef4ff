package convoy.common.store;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;

/** The directory that holds all local caches, as a whole: how full it is, its limit, and emptying it. */
public record CacheDirectory(Path path) {
    public static final long MIN_LIMIT = 1 << 20;
    static final String ENTRIES = "entries";
    private static final String LIMIT = "convoy-limit";

    /** The files that Convoy writes. Nothing else is counted or deleted, should the directory be the user's own. */
    private static final class Own {
        static final Pattern ENTRY =
                Pattern.compile(ENTRIES + "/\\p{XDigit}{2}(/(\\p{XDigit}{62}|\\.convoy-\\p{XDigit}+\\.tmp))?");
        static final Pattern SUPPORT = Pattern.compile("headers/\\p{XDigit}{64}(/.*)?|start-up/\\d+\\.jsa.*");
    }

    /** {@code supportBytes} are the C library's headers and the launcher's record of classes, which no limit covers. */
    public record Usage(long entries, long entryBytes, long supportBytes) {}

    private record Item(Path file, boolean isEntry, BasicFileAttributes attributes) {}

    /** In bytes. A damaged setting counts as none. */
    public long limit() {
        Path file = path.resolve(LIMIT);
        try {
            return Files.exists(file)
                    ? Math.max(MIN_LIMIT, Long.parseLong(Files.readString(file).strip()))
                    : DiskCache.DEFAULT_LIMIT;
        } catch (IOException | NumberFormatException e) {
            return DiskCache.DEFAULT_LIMIT;
        }
    }

    /** Sets the limit for every process that opens the cache from now on, and trims the cache to it. */
    public void setLimit(long bytes) {
        try {
            Files.createDirectories(path);
            AtomicFile.write(path.resolve(LIMIT), (bytes + "\n").getBytes(StandardCharsets.US_ASCII));
            new DiskCache(path).trim();
        } catch (IOException e) {
            throw FileFaults.cannot("set the cache's limit", path, e);
        }
    }

    public Usage usage() {
        List<Item> files = items().stream()
                .filter(item -> !item.attributes().isDirectory())
                .toList();
        LongSummaryStatistics entries = files.stream()
                .filter(Item::isEntry)
                .mapToLong(item -> item.attributes().size())
                .summaryStatistics();
        return new Usage(
                entries.getCount(),
                entries.getSum(),
                files.stream().mapToLong(item -> item.attributes().size()).sum() - entries.getSum());
    }

    /** Keeps the limit. */
    public void clear() {
        List<Item> items = items();
        Collections.reverse(items);
        for (Item item : items) {
            try {
                Files.deleteIfExists(item.file());
            } catch (DirectoryNotEmptyException ignored) {
                // A compile has just put something there.
            } catch (IOException e) {
                throw FileFaults.cannot("delete", item.file(), e);
            }
        }
    }

    /** Each directory comes before what it holds. */
    private List<Item> items() {
        List<Item> items = new ArrayList<>();
        SimpleFileVisitor<Path> visitor = new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return visitFile(directory, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String name = path.relativize(file).toString();
                boolean isEntry = Own.ENTRY.matcher(name).matches();
                if (isEntry || Own.SUPPORT.matcher(name).matches()) {
                    items.add(new Item(file, isEntry, attributes));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failure);
            }
        };
        try {
            for (String part : List.of(ENTRIES, "headers", "start-up")) {
                Files.walkFileTree(path.resolve(part), visitor);
            }
        } catch (IOException e) {
            throw FileFaults.cannot("read the cache", path, e);
        }
        return items;
    }
}
