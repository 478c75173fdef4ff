package convoy.common.host;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A run's open files by number. The first three are the standard streams, which stay open and have no position. */
final class Descriptors implements Closeable {
    static final int MAX_OPEN = 256;

    private static final int INPUT = 0;
    private static final int OUTPUT = 1;
    private static final int ERRORS = 2;
    private static final int SEEK_SET = 0;
    private static final int SEEK_CUR = 1;
    private static final int SEEK_END = 2;

    private static final class Open {
        final OpenFile file;
        final OpenFlags flags;
        long position;

        Open(OpenFile file, OpenFlags flags) {
            this.file = file;
            this.flags = flags;
        }
    }

    interface Opener {
        OpenFile open() throws IOException;
    }

    private final InputStream input;
    private final OutputStream output;
    private final OutputStream errors;
    private final Map<Long, Open> open = new HashMap<>();

    Descriptors(InputStream input, OutputStream output, OutputStream errors) {
        this.input = input;
        this.output = output;
        this.errors = errors;
    }

    long open(OpenFlags flags, Opener opener) throws IOException {
        for (long number = ERRORS + 1; number < MAX_OPEN; number++) {
            if (!open.containsKey(number)) {
                open.put(number, new Open(opener.open(), flags));
                return number;
            }
        }
        throw new CallFailed(Errno.EMFILE);
    }

    /**
     * Waits for all the bytes, so that cycles do not depend on how a pipe delivers them.
     *
     * @param line whether a read of standard input ends after a newline
     */
    byte[] read(long number, int size, boolean line) throws IOException {
        if (number == INPUT) {
            // A prompt must show before its answer is awaited.
            output.flush();
            errors.flush();
            return line ? readLine(size) : input.readNBytes(size);
        }
        Open source = get(number);
        if (!source.flags.reads()) {
            throw new CallFailed(Errno.EBADF);
        }
        byte[] bytes = new byte[size];
        int count = source.file.read(source.position, bytes);
        source.position += count;
        return Arrays.copyOf(bytes, count);
    }

    private byte[] readLine(int size) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = 0;
        while (next != '\n' && line.size() < size && (next = input.read()) >= 0) {
            line.write(next);
        }
        return line.toByteArray();
    }

    void write(long number, byte[] bytes) throws IOException {
        if (number == OUTPUT || number == ERRORS) {
            (number == OUTPUT ? output : errors).write(bytes);
            return;
        }
        Open sink = get(number);
        if (!sink.flags.writes()) {
            throw new CallFailed(Errno.EBADF);
        }
        if (bytes.length > 0) {
            sink.position = sink.flags.appends() ? sink.file.size() : sink.position;
            sink.file.write(sink.position, bytes);
            sink.position += bytes.length;
        }
    }

    /** Returns the new position, which is at most {@code limit}. */
    long seek(long number, long offset, long origin, long limit) throws IOException {
        Open file = seekable(number);
        long base =
                switch ((int) origin) {
                    case SEEK_SET -> 0;
                    case SEEK_CUR -> file.position;
                    case SEEK_END -> file.file.size();
                    default -> throw new CallFailed(Errno.EINVAL);
                };
        if (offset > limit - base || offset < -base) {
            throw new CallFailed(offset < -base ? Errno.EINVAL : Errno.EOVERFLOW);
        }
        file.position = base + offset;
        return file.position;
    }

    long size(long number) throws IOException {
        return seekable(number).file.size();
    }

    void close(long number) throws IOException {
        OpenFile file = get(number).file;
        open.remove(number);
        file.close();
    }

    @Override
    public void close() throws IOException {
        for (Open each : open.values()) {
            each.file.close();
        }
        open.clear();
    }

    private Open seekable(long number) throws CallFailed {
        if (number >= INPUT && number <= ERRORS) {
            throw new CallFailed(Errno.ESPIPE);
        }
        return get(number);
    }

    private Open get(long number) throws CallFailed {
        Open found = open.get(number);
        if (found == null) {
            throw new CallFailed(Errno.EBADF);
        }
        return found;
    }
}
