package convoy.ops.compile;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.frontend.ForeignIr;
import convoy.common.store.Cache;
import java.util.List;

/** Damaged bitcode can crash LLVM's reader, so a child process reads and verifies foreign IR first. */
final class Vetting {
    private static final int BATCH = 200;

    private Vetting() {}

    /** Bitcode that is safe to link. Throws the fault of any other. */
    static byte[] vet(String name, byte[] content, Cache cache) throws InterruptedException {
        ContentKey key = key(content);
        byte[] known = cache.get(key).orElse(null);
        if (known == null) {
            byte[] rewritten = ForeignIr.forLinking(name, content);
            known = ForeignIr.isBitcode(content) ? new byte[0] : rewritten;
            cache.put(key, known);
        }
        return ForeignIr.isBitcode(content) ? content : known;
    }

    /** Spares {@link #vet} a process for each file, whose start costs more than the check. Faults are left to it. */
    static void prepare(List<byte[]> contents, Cache cache) throws InterruptedException {
        List<byte[]> unknown = contents.stream()
                .filter(content ->
                        ForeignIr.isBitcode(content) && cache.get(key(content)).isEmpty())
                .toList();
        for (int from = 0; from + 1 < unknown.size(); from += BATCH) {
            List<byte[]> batch = unknown.subList(from, Math.min(unknown.size(), from + BATCH));
            if (ForeignIr.areSound(batch)) {
                batch.forEach(content -> cache.put(key(content), new byte[0]));
            }
        }
    }

    private static ContentKey key(byte[] content) {
        return ContentKey.ofText(
                "vetted", BuildId.current().hex(), ContentKey.of(content).hex());
    }
}
