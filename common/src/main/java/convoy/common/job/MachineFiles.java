package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A machine as it travels with a job: the ADF file's bytes and the user's own operations.
 *
 * @param nativeTarget takes the place of both if the job makes native objects
 */
public record MachineFiles(
        String name,
        byte[] adf,
        OperationSet operations,
        @Nullable NativeTarget nativeTarget) {
    private static final int MAX_REMEMBERED = 256;

    /** A machine, and a hash of the ADF that Convoy would write for it. */
    private static final class Parsed {
        final Machine machine;
        private @Nullable ContentKey meaning;

        Parsed(Machine machine) {
            this.machine = machine;
        }

        synchronized ContentKey meaning() {
            if (meaning == null) {
                meaning = ContentKey.of(AdfWriter.write(machine));
            }
            return meaning;
        }
    }

    /** Client, coordinator and worker are often one process, and then read the same files. A plain map that is emptied when full spares clients a caching library: reading a machine again takes only milliseconds. */
    private static final Map<ContentKey, Parsed> PARSED = new ConcurrentHashMap<>();

    public MachineFiles(String name, byte[] adf, OperationSet operations) {
        this(name, adf, operations, null);
    }

    public static MachineFiles of(NativeTarget target) {
        return new MachineFiles(target.triple(), new byte[0], OperationSet.BASE, target);
    }

    public Machine machine() {
        return parse().machine;
    }

    /** Those of the machine's operations that are not built in. */
    public OperationSet ownOperations() {
        return operations.neededFor(new MachineIndex(machine())
                .units().stream()
                        .flatMap(unit -> unit.operations().stream())
                        .map(UnitOperation::name)
                        .toList());
    }

    private Parsed parse() {
        if (nativeTarget != null) {
            throw new ConvoyException(name + " is a native target, and this needs a TTA machine");
        }
        if (PARSED.size() > MAX_REMEMBERED) {
            PARSED.clear();
        }
        return PARSED.computeIfAbsent(ContentKey.of(adf), unused -> new Parsed(AdfReader.read(name, adf)));
    }

    /** A hash of what the files mean: the name, comments and layout of the ADF do not count. */
    public ContentKey key() {
        if (nativeTarget != null) {
            return ContentKey.of(JobCodec.encode(nativeTarget));
        }
        return ContentKey.of(JobCodec.encode(parse().meaning()), JobCodec.encode(operations));
    }
}
