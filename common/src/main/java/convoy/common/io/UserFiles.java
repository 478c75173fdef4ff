package convoy.common.io;

import convoy.common.ConvoyException;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file that the user named, up to a limit. */
public final class UserFiles {
    private static final int MAX_BYTES = 256 << 20;

    private UserFiles() {}

    public static byte[] read(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = Files.size(file) > MAX_BYTES ? null : input.readNBytes(MAX_BYTES);
            if (bytes == null || input.read() >= 0) {
                throw new ConvoyException(file + ": larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            return bytes;
        } catch (IOException e) {
            throw FileFaults.cannot("read", file, e);
        }
    }
}
