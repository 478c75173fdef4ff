package convoy.common.host;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** An error that the program is told of, and may handle. */
final class CallFailed extends IOException {
    private static final long serialVersionUID = 1;

    private final Errno errno;

    CallFailed(Errno errno) {
        super(errno.name());
        this.errno = errno;
    }

    /** Java tells few of the system's errors apart. */
    static Errno errnoOf(IOException failure) {
        if (failure instanceof CallFailed known) {
            return known.errno;
        } else if (failure instanceof NoSuchFileException) {
            return Errno.ENOENT;
        } else if (failure instanceof AccessDeniedException) {
            return Errno.EACCES;
        }
        return failure instanceof FileAlreadyExistsException ? Errno.EEXIST : Errno.EIO;
    }
}
