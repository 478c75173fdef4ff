package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.store.BlobRef;

/**
 * One partition to compile.
 *
 * @param key a hash of everything that decides the object; equal keys are the same task
 * @param label names the partition in messages
 * @param machine an encoded {@link MachineFiles}
 */
public record Task(
        ContentKey key, String label, BlobRef bitcode, BlobRef machine, CodeOptions options, SizeClass sizeClass) {}
