package convoy.common.host;

/** The errors of a call, with the numbers of the C library's {@code errno.h}. */
public enum Errno {
    ENOENT(2),
    EIO(5),
    EBADF(9),
    EACCES(13),
    EEXIST(17),
    ENOTDIR(20),
    EISDIR(21),
    EINVAL(22),
    EMFILE(24),
    ENOSPC(28),
    ESPIPE(29),
    ENAMETOOLONG(36),
    ENOSYS(38),
    ELOOP(40),
    EOVERFLOW(75);

    final int number;

    Errno(int number) {
        this.number = number;
    }
}
