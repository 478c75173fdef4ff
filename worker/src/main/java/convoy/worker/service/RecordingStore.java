package convoy.worker.service;

import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.MemoryBlobStore;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The blobs of one task: it offers the inputs, and keeps what the step adds. */
final class RecordingStore implements BlobStore {
    private final BlobStore all = new MemoryBlobStore();
    private final List<byte[]> outputs = new CopyOnWriteArrayList<>();

    RecordingStore(List<byte[]> inputs) {
        inputs.forEach(all::put);
    }

    @Override
    public BlobRef put(byte[] content) {
        outputs.add(content);
        return all.put(content);
    }

    @Override
    public Optional<byte[]> get(BlobRef reference) {
        return all.get(reference);
    }

    List<byte[]> outputs() {
        return List.copyOf(outputs);
    }
}
