package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.common.store.CacheDirectory;
import convoy.coordinator.library.RuntimeSources;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Puts the C library's headers where Clang can read them: in the cache, or if that fails, somewhere temporary. */
final class HeaderDirectories implements AutoCloseable {
    private final Path cacheDirectory;

    /** A full cache often shares its disk with the first. */
    private final List<Path> substitutes = Stream.of(System.getProperty("java.io.tmpdir"), "/dev/shm")
            .map(parent -> AtomicFile.temporaryBeside(Path.of(parent, "headers")))
            .toList();

    HeaderDirectories(Path cacheDirectory) {
        this.cacheDirectory = cacheDirectory;
    }

    Path with(OperationSet operations) {
        try {
            return RuntimeSources.headers(cacheDirectory, operations);
        } catch (ConvoyException failure) {
            for (Path substitute : substitutes) {
                try {
                    return RuntimeSources.headers(substitute, operations);
                } catch (ConvoyException another) {
                    failure.addSuppressed(another);
                }
            }
            throw failure;
        }
    }

    @Override
    public void close() {
        for (Path substitute : substitutes) {
            if (substitute.toFile().isDirectory()) {
                new CacheDirectory(substitute).clear();
                substitute.resolve("headers").toFile().delete();
                substitute.toFile().delete();
            }
        }
    }
}
