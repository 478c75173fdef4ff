package convoy.common.store;

import static java.util.Objects.requireNonNull;

import convoy.common.ContentKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A cache in a directory that several processes may share. Each entry is one file: a format number, a checksum of key
 * and value, then the value. The entries used longest ago go when the directory outgrows its limit.
 */
public final class DiskCache implements Cache {
    public static final long DEFAULT_LIMIT = 4L << 30;
    private static final int FORMAT = 0x43564301;
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** An entry's directory is the first byte of its key. */
    private static final int SHARDS = 256;

    /** A group of shards gets at least this much, if the whole has it. Larger entries may not be stored. */
    private static final long MIN_SHARE = 16 << 20;

    private final Path entries;
    private final long limit;

    /** Keys spread evenly, so trimming each group of shards to its share bounds the whole without a global scan. */
    private final int groups;

    /** With the limit that the directory has been given, or else the default. */
    public DiskCache(Path directory) {
        this(directory, new CacheDirectory(directory).limit());
    }

    public DiskCache(Path directory, long limitBytes) {
        this.entries = directory.resolve(CacheDirectory.ENTRIES);
        this.limit = limitBytes;
        this.groups = (int) Long.highestOneBit(Math.max(1, Math.min(SHARDS, limitBytes / MIN_SHARE)));
    }

    /** Where caches live unless the user names a place, following the XDG convention. */
    public static Path defaultDirectory() {
        String base = System.getenv("XDG_CACHE_HOME");
        if (base != null && Path.of(base).isAbsolute()) {
            return Path.of(base, "convoy");
        }
        return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".cache", "convoy");
    }

    @Override
    public Optional<byte[]> get(ContentKey key) {
        Path file = file(key);
        try {
            ByteBuffer entry = ByteBuffer.wrap(Files.readAllBytes(file));
            if (entry.remaining() < HEADER_BYTES || entry.getInt() != FORMAT) {
                return Optional.empty();
            }
            byte[] value = Arrays.copyOfRange(entry.array(), HEADER_BYTES, entry.limit());
            if (entry.getInt() != checksum(key, value)) {
                return Optional.empty();
            }
            file.toFile().setLastModified(System.currentTimeMillis());
            return Optional.of(value);
        } catch (IOException missingOrUnreadable) {
            return Optional.empty();
        }
    }

    @Override
    public void put(ContentKey key, byte[] value) {
        Path file = file(key);
        ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + value.length);
        entry.putInt(FORMAT).putInt(checksum(key, value)).put(value);
        try {
            if (entry.limit() <= limit / groups) {
                trim(HexFormat.fromHexDigits(key.hex(), 0, 2) % groups, entry.limit());
                Files.createDirectories(requireNonNull(file.getParent()));
                AtomicFile.replace(file, entry.array());
            }
        } catch (IOException ignored) {
            // A full or read-only disk costs time later, not correctness.
        }
    }

    private Path file(ContentKey key) {
        // Keys arrive in messages; parsing the digits keeps a forged one from naming another file.
        String name = HexFormat.of().formatHex(HexFormat.of().parseHex(key.hex()));
        return entries.resolve(name.substring(0, 2)).resolve(name.substring(2));
    }

    private static int checksum(ContentKey key, byte[] value) {
        CRC32 sum = new CRC32();
        sum.update(key.hex().getBytes(StandardCharsets.US_ASCII));
        sum.update(value);
        return (int) sum.getValue();
    }

    private record Entry(Path file, long size, FileTime used) {}

    /** Drops the entries used longest ago until the cache is within its limit, as after lowering that. */
    void trim() throws IOException {
        for (int group = 0; group < groups; group++) {
            trim(group, 0);
        }
    }

    private void trim(int group, long room) throws IOException {
        List<Entry> found = new ArrayList<>();
        for (int shard = group; shard < SHARDS; shard += groups) {
            list(entries.resolve(HexFormat.of().toHexDigits((byte) shard)), found);
        }
        long excess = room - limit / groups;
        for (Entry entry : found) {
            excess += entry.size();
        }
        if (excess > 0) {
            found.sort(Comparator.comparing(Entry::used));
            for (int i = 0; i < found.size() && excess > 0; i++) {
                Files.deleteIfExists(found.get(i).file());
                excess -= found.get(i).size();
            }
        }
    }

    private static void list(Path shard, List<Entry> found) throws IOException {
        if (!Files.isDirectory(shard)) {
            return;
        }
        try (var files = Files.newDirectoryStream(shard)) {
            for (Path file : files) {
                try {
                    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                    found.add(new Entry(file, attributes.size(), attributes.lastModifiedTime()));
                } catch (NoSuchFileException ignored) {
                    // Another process renamed or trimmed it.
                }
            }
        }
    }
}
