package convoy.common.host;

import convoy.common.ConvoyException;
import java.util.Arrays;

/** A file that exists only for one run. It shares its first content with other runs until it is written. */
final class MemoryFile implements OpenFile {
    /**
     * Bounds the memory that one run's files take. Going beyond it ends the run: few programs check their writes, and
     * the others would be measured on half their work.
     */
    static final class Quota {
        static final int MAX_BYTES = 64 << 20;

        private long used;

        void take(long bytes) {
            if (bytes > MAX_BYTES - used) {
                throw new ConvoyException(
                        "the files that the program writes, where those are kept in memory, exceed the limit of "
                                + (MAX_BYTES >> 20) + " MiB");
            }
            used += bytes;
        }
    }

    private static final byte[] EMPTY = {};

    private final Quota quota;
    private byte[] content;
    private int size;
    private boolean owned;
    /** Its names and descriptors. */
    private int holders;

    MemoryFile(Quota quota) {
        this(quota, EMPTY);
    }

    MemoryFile(Quota quota, byte[] shared) {
        this.quota = quota;
        content = shared;
        size = shared.length;
    }

    /** Each call is matched by one of {@link #close}. */
    MemoryFile hold() {
        holders++;
        return this;
    }

    @Override
    public void close() {
        if (--holders == 0) {
            truncate();
        }
    }

    void truncate() {
        quota.take(owned ? -size : 0);
        content = EMPTY;
        size = 0;
    }

    @Override
    public long size() {
        return size;
    }

    byte[] bytes() {
        return Arrays.copyOf(content, size);
    }

    @Override
    public int read(long position, byte[] bytes) {
        int start = (int) Math.min(position, size);
        int count = Math.min(bytes.length, size - start);
        System.arraycopy(content, start, bytes, 0, count);
        return count;
    }

    @Override
    public void write(long position, byte[] bytes) {
        long end = Math.max(size, Math.min(position, Integer.MAX_VALUE) + bytes.length);
        quota.take(owned ? end - size : end);
        if (!owned || end > content.length) {
            content = Arrays.copyOf(content, (int) Math.min(end + end / 2, Quota.MAX_BYTES));
        }
        owned = true;
        size = (int) end;
        System.arraycopy(bytes, 0, content, (int) position, bytes.length);
    }
}
