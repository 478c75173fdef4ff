package convoy.common.job;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.codec.Codec;
import convoy.common.store.BlobRef;

/**
 * One partition to compile.
 *
 * @param key a hash of everything that decides the object; equal keys are the same task
 * @param label names the partition in messages
 * @param machine an encoded {@link MachineFiles}
 */
public record Task(
        ContentKey key, String label, BlobRef bitcode, BlobRef machine, CodeOptions options, SizeClass sizeClass) {
    /** Derives the key. {@code machineKey} is {@link MachineFiles#key}. */
    public static Task of(
            String label,
            BlobRef bitcode,
            BlobRef machine,
            ContentKey machineKey,
            CodeOptions options,
            SizeClass sizeClass) {
        ContentKey key = ContentKey.of(
                Codec.encode(BuildId.current()),
                Codec.encode(bitcode.hash()),
                Codec.encode(machineKey),
                Codec.encode(options),
                Codec.encode(sizeClass));
        return new Task(key, label, bitcode, machine, options, sizeClass);
    }
}
