package convoy.benchmarks.cluster;

import convoy.ops.testing.Lab;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system in memory that can be filled. It exists only inside an {@link Enclosure}. */
final class SmallDisk implements AutoCloseable {
    private static final int MEBIBYTES = 512;

    private final Path root;
    private final Path ballast;

    SmallDisk(Path root) throws IOException, InterruptedException {
        Enclosure.requireInside();
        this.root = Files.createDirectories(root);
        ballast = root.resolve("ballast");
        Lab.run("mount", "--no-mtab", "-t", "tmpfs", "-o", "size=" + MEBIBYTES + "m", "disk", root.toString());
    }

    Path data() {
        return root.resolve("data");
    }

    void fill() throws IOException {
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(ballast)) {
            for (int i = 0; i <= MEBIBYTES; i++) {
                out.write(block);
            }
        } catch (IOException e) {
            if (Files.getFileStore(root).getUsableSpace() < block.length) {
                return;
            }
            throw e;
        }
        throw new AssertionError(root + " holds more than its size");
    }

    void makeRoom() throws IOException {
        Files.delete(ballast);
    }

    @Override
    public void close() {
        try {
            Lab.run("umount", "--no-mtab", root.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
