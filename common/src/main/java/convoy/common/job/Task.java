package convoy.common.job;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.store.BlobRef;

/**
 * One partition to compile, or one program to simulate.
 *
 * @param key a hash of everything that decides the object; equal keys are the same task
 * @param label names the partition in messages
 * @param bitcode for a simulation, the TPEF file
 * @param machine an encoded {@link MachineFiles}
 * @param maxCycles positive for a simulation
 */
public record Task(
        ContentKey key,
        String label,
        BlobRef bitcode,
        BlobRef machine,
        CodeOptions options,
        CodeModel codeModel,
        long maxCycles) {
    public Task(
            ContentKey key, String label, BlobRef bitcode, BlobRef machine, CodeOptions options, CodeModel codeModel) {
        this(key, label, bitcode, machine, options, codeModel, 0);
    }

    /** Derives the key. {@code machineKey} is {@link MachineFiles#key}. */
    public static Task of(
            String label,
            BlobRef bitcode,
            BlobRef machine,
            ContentKey machineKey,
            CodeOptions options,
            CodeModel codeModel) {
        ContentKey key = ContentKey.of(
                JobCodec.encode(BuildId.current()),
                JobCodec.encode(bitcode.hash()),
                JobCodec.encode(machineKey),
                JobCodec.encode(options),
                JobCodec.encode(codeModel));
        return new Task(key, label, bitcode, machine, options, codeModel);
    }

    /** A task whose object is an encoded outcome. */
    public static Task simulation(BlobRef tpef, BlobRef machine, ContentKey machineKey, long maxCycles) {
        ContentKey key = ContentKey.ofText(
                "simulation", BuildId.current().hex(), tpef.hash().hex(), machineKey.hex(), Long.toString(maxCycles));
        return new Task(
                key, "the simulation", tpef, machine, CodeOptions.of(OptimizationLevel.O0), CodeModel.NONE, maxCycles);
    }

    public boolean isSimulation() {
        return maxCycles > 0;
    }
}
