package convoy.cluster.child;

import convoy.common.codec.RecordCodec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A message on the pipe between a service and its child. Both are the same build, so frames have no version.
 *
 * @param call the run of a step that it belongs to
 * @param question pairs an {@link Kind#ANSWER} with what the child asked
 */
record PipeFrame(Kind kind, long call, long question, byte[] body) {
    enum Kind {
        // From the service.
        CALL,
        INTERRUPT,
        ANSWER,
        NO_ANSWER,
        // From the child: the end of a call.
        RETURN,
        THROW,
        // From the child: requests during a call.
        GET_BLOB,
        PUT_BLOB,
        SUBMIT,
        WITHDRAW,
        PROGRESS,
        GET_CACHED,
        PUT_CACHED
    }

    record Progressed(String step, int done, int total) {}

    record Cached(String key, byte[] value) {}

    static final RecordCodec BODIES = new RecordCodec(1, List.of(Progressed.class, Cached.class));
    static final byte[] EMPTY = new byte[0];

    static PipeFrame read(DataInputStream in) throws IOException {
        Kind kind;
        try {
            kind = Kind.valueOf(in.readUTF());
        } catch (IllegalArgumentException e) {
            throw new IOException("something else wrote to the pipe", e);
        }
        long call = in.readLong();
        long question = in.readLong();
        byte[] body = new byte[in.readInt()];
        in.readFully(body);
        return new PipeFrame(kind, call, question, body);
    }

    /** A failure to write is ignored, because the reading side learns that the other process has gone. */
    void write(DataOutputStream out) {
        synchronized (out) {
            try {
                out.writeUTF(kind.name());
                out.writeLong(call);
                out.writeLong(question);
                out.writeInt(body.length);
                out.write(body);
                out.flush();
            } catch (IOException ignored) {
                // See above.
            }
        }
    }

    String text() {
        return new String(body, StandardCharsets.UTF_8);
    }
}
