package convoy.common.io;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file that the user named, with errors fit to show. */
public final class UserFiles {
    private static final int MAX_BYTES = 1 << 30;

    private UserFiles() {}

    public static byte[] read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new ConvoyException(file + ": larger than the limit of 1 GiB");
            }
            try (InputStream input = Files.newInputStream(file)) {
                return input.readNBytes(MAX_BYTES);
            }
        } catch (IOException e) {
            throw new ConvoyException(file + ": cannot read: " + reason(e), e);
        }
    }

    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        return failure instanceof AccessDeniedException ? "permission denied" : String.valueOf(failure.getMessage());
    }
}
