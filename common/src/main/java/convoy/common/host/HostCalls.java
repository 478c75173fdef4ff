package convoy.common.host;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/**
 * Answers the calls of one run. The C library fills in a request of five words, which are the call, three operands and
 * the answer, and calls an empty function. The simulator sees it arrive there. A call thus needs no unit, and where
 * nobody looks the answer stays ENOSYS.
 */
public final class HostCalls implements Closeable {
    /** The labels of the request and of the empty function. */
    public static final String REQUEST = "__convoy_host_request";

    public static final String TRAP = "__convoy_host_trap";

    /** As in the library's {@code host.h}. Stored programs hold the positions. */
    enum Call {
        ARGUMENTS_SIZE,
        ARGUMENTS,
        TIME,
        OPEN,
        OPEN_TEMPORARY,
        CLOSE,
        READ,
        READ_LINE,
        WRITE,
        SEEK,
        REMOVE,
        RENAME,
        PATH_SIZE,
        DESCRIPTOR_SIZE
    }

    private static final List<Call> CALLS = List.of(Call.values());
    private static final long CLOCKS_PER_SECOND = 1_000_000;
    private static final int MAX_PATH_BYTES = 4096;

    /** Transfers go in pieces, so that a wild size runs into the end of the program's memory before it fills Java's. */
    private static final int PIECE_BYTES = 1 << 14;

    private final Host host;
    private final ProgramMemory memory;
    private final Descriptors descriptors;
    private final int word;
    private final long largest;
    private final List<byte[]> arguments;

    public HostCalls(Host host, ProgramMemory memory, OutputStream output, OutputStream errors) {
        this.host = host;
        this.memory = memory;
        descriptors = new Descriptors(host.input, output, errors);
        word = memory.wordBytes();
        largest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * word);
        arguments = Stream.concat(Stream.of(Host.PROGRAM_NAME), host.arguments.stream())
                .map(text -> (text + '\0').getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    /** Answers the request at an address. */
    public void serve(long request, long cycle) {
        long[] words = new long[4];
        for (int i = 0; i < words.length; i++) {
            words[i] = memory.load(request + (long) i * word, word);
        }
        long answer;
        try {
            if (words[0] < 0 || words[0] >= CALLS.size()) {
                throw new CallFailed(Errno.ENOSYS);
            }
            answer = answer(CALLS.get((int) words[0]), words[1], words[2], words[3], cycle);
            answer = answer > largest ? -Errno.EOVERFLOW.number : answer;
        } catch (IOException e) {
            answer = -CallFailed.errnoOf(e).number;
        }
        memory.store(request + (long) words.length * word, word, answer);
    }

    private long answer(Call call, long a, long b, long c, long cycle) throws IOException {
        ProgramFiles files = host.files;
        return switch (call) {
            case ARGUMENTS_SIZE ->
                (arguments.size() + 1L) * word
                        + arguments.stream().mapToLong(text -> text.length).sum();
            case ARGUMENTS -> storeArguments(a);
            case TIME -> storeTime(a, cycle);
            case OPEN -> {
                OpenFlags flags = OpenFlags.of(b);
                yield descriptors.open(flags, () -> files.open(path(a), flags));
            }
            case OPEN_TEMPORARY -> descriptors.open(OpenFlags.READ_AND_WRITE, () -> new MemoryFile(files.quota).hold());
            case CLOSE -> {
                descriptors.close(a);
                yield 0;
            }
            case READ -> read(a, b, size(c), host.terminal);
            case READ_LINE -> read(a, b, size(c), true);
            case WRITE -> write(a, b, size(c));
            case SEEK -> descriptors.seek(a, b > largest ? b | ~largest : b, c, largest);
            case REMOVE -> {
                files.remove(path(a));
                yield 0;
            }
            case RENAME -> {
                files.rename(path(a), path(b));
                yield 0;
            }
            case PATH_SIZE -> files.size(path(a));
            case DESCRIPTOR_SIZE -> descriptors.size(a);
        };
    }

    /** Lays out {@code argv} and then its strings, and returns {@code argc}. */
    private long storeArguments(long address) {
        long pointer = address;
        long text = address + (arguments.size() + 1L) * word;
        for (byte[] argument : arguments) {
            memory.store(pointer, word, text);
            store(text, argument);
            pointer += word;
            text += argument.length;
        }
        memory.store(pointer, word, 0);
        return arguments.size();
    }

    private long storeTime(long address, long cycle) {
        host.clockWasRead = true;
        memory.store(address, word, cycle);
        memory.store(address + word, word, cycle / CLOCKS_PER_SECOND);
        memory.store(address + 2L * word, word, cycle % CLOCKS_PER_SECOND);
        return 0;
    }

    private long size(long operand) throws CallFailed {
        if (operand < 0 || operand > largest) {
            throw new CallFailed(Errno.EINVAL);
        }
        return operand;
    }

    private long read(long descriptor, long address, long size, boolean line) throws IOException {
        long done = 0;
        byte[] piece;
        do {
            piece = descriptors.read(descriptor, (int) Math.min(PIECE_BYTES, size - done), line);
            store(address + done, piece);
            done += piece.length;
        } while (done < size && piece.length == PIECE_BYTES);
        return done;
    }

    private long write(long descriptor, long address, long size) throws IOException {
        long done = 0;
        do {
            byte[] piece = new byte[(int) Math.min(PIECE_BYTES, size - done)];
            for (int i = 0; i < piece.length; i++) {
                piece[i] = (byte) memory.load(address + done++, 1);
            }
            descriptors.write(descriptor, piece);
        } while (done < size);
        return size;
    }

    private void store(long address, byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            memory.store(address + i, 1, bytes[i]);
        }
    }

    private String path(long address) throws CallFailed {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (bytes.size() < MAX_PATH_BYTES) {
            int next = (int) memory.load(address + bytes.size(), 1);
            if (next == 0) {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            bytes.write(next);
        }
        throw new CallFailed(Errno.ENAMETOOLONG);
    }

    @Override
    public void close() throws IOException {
        descriptors.close();
    }
}
