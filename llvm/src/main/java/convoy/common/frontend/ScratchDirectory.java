package convoy.common.frontend;

import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A temporary directory for the inputs of one of LLVM's programs. Closing deletes it. */
public final class ScratchDirectory implements AutoCloseable {
    private final Path path;
    private final List<Path> files = new ArrayList<>();

    public ScratchDirectory() {
        try {
            path = Files.createTempDirectory("convoy");
        } catch (IOException e) {
            throw FileFaults.cannot("write", Path.of(System.getProperty("java.io.tmpdir")), e);
        }
    }

    public Path path() {
        return path;
    }

    /** Returns the name. */
    public String write(String name, byte[] content) {
        Path file = path.resolve(name);
        files.add(file);
        try {
            Files.write(file, content);
        } catch (IOException e) {
            throw FileFaults.cannot("write", file, e);
        }
        return name;
    }

    @Override
    public void close() {
        files.forEach(file -> file.toFile().delete());
        path.toFile().delete();
    }
}
