package convoy.common.host;

/** The second argument of {@code open}, with the bits of the C library's {@code fcntl.h}. */
record OpenFlags(
        boolean reads, boolean writes, boolean creates, boolean exclusive, boolean truncates, boolean appends) {
    static final OpenFlags READ_AND_WRITE = new OpenFlags(true, true, false, false, false, false);

    private static final int WRITE_ONLY = 1;
    private static final int ACCESS = 3;
    private static final int CREATE = 1 << 6;
    private static final int EXCLUSIVE = 1 << 7;
    private static final int TRUNCATE = 1 << 9;
    private static final int APPEND = 1 << 10;

    static OpenFlags of(long bits) throws CallFailed {
        if ((bits & ACCESS) == ACCESS) {
            throw new CallFailed(Errno.EINVAL);
        }
        boolean writes = (bits & ACCESS) != 0;
        boolean creates = (bits & CREATE) != 0;
        return new OpenFlags(
                (bits & ACCESS) != WRITE_ONLY,
                writes,
                creates,
                creates && (bits & EXCLUSIVE) != 0,
                writes && (bits & TRUNCATE) != 0,
                (bits & APPEND) != 0);
    }
}
