package convoy.common.host;

import convoy.common.host.HostCalls.Call;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Stands in for the C library on a big-endian machine of 32 bits. */
final class Caller implements ProgramMemory {
    static final int READ_ONLY = 0;
    static final int READ_WRITE = 2;
    static final int CREATE = 0x241;

    private static final int BUFFER = 1 << 14;

    private final ByteBuffer memory = ByteBuffer.allocate(1 << 16);
    private final HostCalls calls;

    Caller(ProgramFiles files) {
        this(files, "");
    }

    Caller(ProgramFiles files, String input) {
        Host host = new Host(List.of(), new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), files);
        calls = new HostCalls(host, this, OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
    }

    static long failure(Errno errno) {
        return -errno.number;
    }

    /** A string among the operands is passed by its address. */
    long call(Call call, Object... operands) {
        memory.putInt(0, List.of(Call.values()).indexOf(call));
        for (int i = 0; i < operands.length; i++) {
            int address = 64 + 5000 * i;
            if (operands[i] instanceof String text) {
                memory.put(address, (text + '\0').getBytes(StandardCharsets.UTF_8));
            }
            memory.putInt(4 + 4 * i, operands[i] instanceof Number number ? number.intValue() : address);
        }
        calls.serve(0, 0);
        return memory.getInt(16);
    }

    String read(Call call, long descriptor, int size) {
        int count = (int) call(call, descriptor, BUFFER, size);
        return new String(memory.array(), BUFFER, count, StandardCharsets.UTF_8);
    }

    String content(String path) {
        long descriptor = call(Call.OPEN, path, READ_ONLY);
        String text = read(Call.READ, descriptor, 1 << 15);
        call(Call.CLOSE, descriptor);
        return text;
    }

    void write(String path, int flags, String text) {
        long descriptor = call(Call.OPEN, path, flags);
        call(Call.WRITE, descriptor, text, text.length());
        call(Call.CLOSE, descriptor);
    }

    @Override
    public int wordBytes() {
        return Integer.BYTES;
    }

    @Override
    public long load(long address, int bytes) {
        return bytes == 1 ? memory.get((int) address) & 0xFF : Integer.toUnsignedLong(memory.getInt((int) address));
    }

    @Override
    public void store(long address, int bytes, long value) {
        if (bytes == 1) {
            memory.put((int) address, (byte) value);
        } else {
            memory.putInt((int) address, (int) value);
        }
    }
}
