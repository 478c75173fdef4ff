package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.codec.Codec;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A machine as it travels with a job: the ADF file's bytes and the user's own operations. */
public record MachineFiles(String name, byte[] adf, OperationSet operations) {
    private record Parsed(byte[] adf, Machine machine) {}

    /** Client, coordinator and worker are often one process, and then read the same file. */
    private static @Nullable Parsed latest;

    public Machine machine() {
        return parse(name, adf);
    }

    private static synchronized Machine parse(String name, byte[] adf) {
        Parsed parsed = latest;
        if (parsed == null || !Arrays.equals(parsed.adf(), adf)) {
            parsed = new Parsed(adf.clone(), AdfReader.read(name, adf));
            latest = parsed;
        }
        return parsed.machine();
    }

    /** A hash of what the files mean: the name, comments and layout of the ADF do not count. */
    public ContentKey key() {
        return ContentKey.of(AdfWriter.write(machine()), Codec.encode(operations));
    }
}
