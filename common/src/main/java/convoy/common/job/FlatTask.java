package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.codec.Superseded;
import convoy.common.store.BlobRef;

/** How release 0.1.0 stored both kinds of {@link Task}. A simulation had a cycle limit, and its TPEF as the bitcode. */
record FlatTask(
        ContentKey key,
        String label,
        BlobRef bitcode,
        BlobRef machine,
        CodeOptions options,
        CodeModel codeModel,
        long maxCycles)
        implements Superseded {
    @Override
    public Task successor() {
        return maxCycles > 0
                ? new Task.Simulate(key, bitcode, machine, maxCycles, null, null)
                : new Task.Compile(key, label, bitcode, machine, options, codeModel);
    }
}
