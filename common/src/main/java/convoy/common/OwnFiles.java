package convoy.common;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Convoy's own classes and resources, whether they lie in jars or in directories. */
public final class OwnFiles {
    private static final ClassLoader LOADER = OwnFiles.class.getClassLoader();

    private static final String ROOT = "convoy";

    /** The launcher says how many jars at the start of the class path are Convoy's, which spares opening the others. */
    private static final String MODULES = "convoy.modules";

    private static @Nullable SortedMap<String, Long> all;

    private OwnFiles() {}

    /** The CRC of every file under {@code convoy} or a directory in it, by resource name. A jar has them ready. */
    public static synchronized SortedMap<String, Long> checksums(String directory) {
        if (all == null) {
            all = Collections.unmodifiableSortedMap(list());
        }
        return all.subMap(directory + '/', directory + (char) ('/' + 1));
    }

    private static SortedMap<String, Long> list() {
        SortedMap<String, Long> found = new TreeMap<>();
        try {
            int modules = Integer.getInteger(MODULES, 0);
            String[] classPath = System.getProperty("java.class.path", "").split(File.pathSeparator, modules + 1);
            for (int i = 0; i < modules; i++) {
                try (ZipFile jar = new ZipFile(classPath[i])) {
                    addJar(jar, found);
                }
            }
            for (URL root : modules > 0 ? List.<URL>of() : Collections.list(LOADER.getResources(ROOT))) {
                if (root.getProtocol().equals("jar")) {
                    addJar(((JarURLConnection) root.openConnection()).getJarFile(), found);
                } else {
                    addDirectory(ROOT, Path.of(root.toURI()), found);
                }
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list Convoy's own files", e);
        }
        return found;
    }

    private static void addJar(ZipFile jar, Map<String, Long> found) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
            if (!entry.isDirectory() && entry.getName().startsWith(ROOT + "/")) {
                found.putIfAbsent(entry.getName(), entry.getCrc());
            }
        }
    }

    private static void addDirectory(String name, Path root, Map<String, Long> found) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                found.putIfAbsent(name + "/" + root.relativize(file), checksum(Files.readAllBytes(file)));
            }
        }
    }

    /** The checksum that a jar would give this content. */
    public static long checksum(byte[] content) {
        CRC32 sum = new CRC32();
        sum.update(content);
        return sum.getValue();
    }

    public static Optional<byte[]> read(String name) {
        try (InputStream content = LOADER.getResourceAsStream(name)) {
            return content == null ? Optional.empty() : Optional.of(content.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
