package convoy.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Convoy's own classes and resources, whether they lie in jars or in directories. */
public final class OwnFiles {
    private static final ClassLoader LOADER = OwnFiles.class.getClassLoader();

    private OwnFiles() {}

    /** The CRC of every file under a directory of the class path, by resource name. A jar has them ready. */
    public static SortedMap<String, Long> checksums(String directory) {
        SortedMap<String, Long> found = new TreeMap<>();
        try {
            for (URL root : Collections.list(LOADER.getResources(directory))) {
                if (root.getProtocol().equals("jar")) {
                    var jar = ((JarURLConnection) root.openConnection()).getJarFile();
                    for (JarEntry entry : Collections.list(jar.entries())) {
                        if (!entry.isDirectory() && entry.getName().startsWith(directory + "/")) {
                            found.putIfAbsent(entry.getName(), entry.getCrc());
                        }
                    }
                } else {
                    addDirectory(directory, Path.of(root.toURI()), found);
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list Convoy's own files", e);
        }
        return found;
    }

    private static void addDirectory(String name, Path root, Map<String, Long> found) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                CRC32 sum = new CRC32();
                sum.update(Files.readAllBytes(file));
                found.putIfAbsent(name + "/" + root.relativize(file), sum.getValue());
            }
        }
    }

    public static Optional<byte[]> read(String name) {
        try (InputStream content = LOADER.getResourceAsStream(name)) {
            return content == null ? Optional.empty() : Optional.of(content.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
