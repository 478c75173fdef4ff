package convoy.common.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files so that a reader sees the old content or the new, never a part. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Writes a file that the user named. A link is followed, and a device or pipe is written in place. */
    public static void write(Path file, byte[] content) {
        try {
            if (!Files.exists(file)) {
                replace(file, content);
            } else if (Files.isRegularFile(file)) {
                replace(file.toRealPath(), content);
            } else {
                Files.write(file, content);
            }
        } catch (IOException e) {
            throw FileFaults.cannot("write", file, e);
        }
    }

    static void replace(Path file, byte[] content) throws IOException {
        Path temporary = temporaryBeside(file);
        try {
            Files.write(temporary, content, StandardOpenOption.CREATE_NEW);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** An unused name. {@code Files.createTempFile} would seed a secure generator and ignore the umask. */
    public static Path temporaryBeside(Path file) {
        long unique = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
        return file.resolveSibling(".convoy-" + Long.toHexString(unique) + ".tmp");
    }
}
