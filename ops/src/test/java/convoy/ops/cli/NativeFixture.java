package convoy.ops.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A directory for a test's sources, and a place in it for native objects. */
abstract class NativeFixture {
    @TempDir
    Path directory;

    Path objects;

    @BeforeEach
    void needsALinker() {
        NativeBuilds.assumeToolchain();
        objects = directory.resolve("the objects");
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }
}
