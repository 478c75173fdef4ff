package convoy.common.store;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ContentKey;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskCacheTest {
    private static final ContentKey KEY = ContentKey.ofText("key");
    private static final byte[] VALUE = "some object code".getBytes(StandardCharsets.UTF_8);

    @TempDir
    Path directory;

    private List<Path> entries() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void anotherInstanceFindsWhatOneStored() {
        new DiskCache(directory).put(KEY, VALUE);

        assertThat(new DiskCache(directory).get(KEY)).contains(VALUE);
        assertThat(new DiskCache(directory).get(ContentKey.ofText("other"))).isEmpty();
    }

    @Test
    void everyCutAndEveryChangedByteIsAMiss() throws IOException {
        Cache cache = new DiskCache(directory);
        cache.put(KEY, VALUE);
        Path file = entries().get(0);
        byte[] whole = Files.readAllBytes(file);

        for (int i = 0; i < whole.length; i++) {
            Files.write(file, Arrays.copyOf(whole, i));
            assertThat(cache.get(KEY)).isEmpty();
            byte[] changed = whole.clone();
            changed[i] ^= 1;
            Files.write(file, changed);
            assertThat(cache.get(KEY)).isEmpty();
        }
        cache.put(KEY, VALUE);
        assertThat(cache.get(KEY)).contains(VALUE);
    }

    @Test
    void readersNeverSeeAHalfWrittenEntry() {
        byte[] large = new byte[100_000];
        new Random(1).nextBytes(large);
        new DiskCache(directory).put(KEY, large);

        IntStream.range(0, 200).parallel().forEach(round -> {
            Cache cache = new DiskCache(directory);
            cache.put(KEY, large);
            assertThat(Arrays.equals(cache.get(KEY).orElseThrow(), large)).isTrue();
        });
    }

    @Test
    void staysWithinItsLimit() throws IOException {
        long limit = 64_000;
        Cache cache = new DiskCache(directory, limit);

        for (int i = 0; i < 200; i++) {
            cache.put(ContentKey.ofText("entry " + i), new byte[1000]);
        }

        assertThat(entries().stream().mapToLong(file -> file.toFile().length()).sum())
                .isBetween(limit / 2, limit);
        assertThat(cache.get(ContentKey.ofText("entry 199"))).isPresent();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40})
    void largeEntriesDoNotBreakTheLimit(int mebibytes) {
        CacheDirectory whole = new CacheDirectory(directory);
        whole.setLimit((long) mebibytes << 20);
        Cache cache = new DiskCache(directory);
        for (int i = 0; i < 12; i++) {
            cache.put(ContentKey.ofText("entry " + i), new byte[mebibytes * 200_000]);
        }
        cache.put(KEY, new byte[mebibytes << 20]);

        assertThat(whole.usage().entryBytes()).isBetween(whole.limit() / 3, whole.limit());
        assertThat(cache.get(ContentKey.ofText("entry 11"))).isPresent();
        assertThat(cache.get(KEY)).isEmpty();
    }

    @Test
    void aDirectoryThatCannotBeWrittenOnlyForgets() throws IOException {
        Cache cache = new DiskCache(Files.createFile(directory.resolve("a file")));

        cache.put(KEY, VALUE);

        assertThat(cache.get(KEY)).isEmpty();
    }
}
