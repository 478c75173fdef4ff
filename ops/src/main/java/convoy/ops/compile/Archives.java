package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.job.Job;
import convoy.common.store.FileFaults;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;

/** Finds and unpacks the archives that {@code ar} makes of objects. */
final class Archives {
    /** Makefiles name these, and Convoy's own library has what they would. */
    private static final List<String> BUILT_IN = List.of("c", "m", "lwpr", "gcc", "stdc++", "supc++", "c++", "c++abi");

    private static final String THIN = "!<thin>";

    private Archives() {}

    /** Returns nothing for a library that is built in. */
    static Optional<Path> find(String library, List<Path> directories) {
        String fileName = "lib" + library + ".a";
        Optional<Path> found = directories.stream()
                .map(directory -> directory.resolve(fileName))
                .filter(Files::exists)
                .findFirst();
        if (found.isEmpty() && !BUILT_IN.contains(library)) {
            throw new ConvoyException("-l" + library + ": no directory given with -L has " + fileName);
        }
        return found;
    }

    static List<Job.Module> members(Path file) {
        List<Job.Module> members = new ArrayList<>();
        byte[] content = FileFaults.read(file);
        if (new String(content, 0, Math.min(content.length, THIN.length()), StandardCharsets.US_ASCII).equals(THIN)) {
            throw new ConvoyException(file + ": thin archives are not supported; make it without ar's T");
        }
        try (var archive = new ArArchiveInputStream(new ByteArrayInputStream(content))) {
            for (ArArchiveEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                String name = entry.getName();
                boolean isIndex = name.isEmpty() || name.startsWith("/") || name.startsWith("__.SYMDEF");
                if (!isIndex) {
                    members.add(new Job.Module(file + "(" + name + ")", archive.readAllBytes(), true));
                }
            }
        } catch (IOException e) {
            throw new ConvoyException(file + ": not a valid archive: " + e.getMessage(), e);
        }
        return members;
    }
}
