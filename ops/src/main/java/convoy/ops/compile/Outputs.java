package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.frontend.ScratchDirectory;
import convoy.common.frontend.ToolRun;
import convoy.common.job.JobResult;
import convoy.common.llvm.LlvmModule;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes what a job made to the user's files. */
public final class Outputs {
    private static final Pattern OBJECT = Pattern.compile("partition-\\d{4,}\\.o");
    private static final Pattern TEMPORARY = Pattern.compile("partition-\\d{4,}(\\.optimized)?\\.ll");

    private Outputs() {}

    /** Writes a TPEF program or one relocatable object; or, if the name is a directory's, an object for each partition. */
    public static void write(JobResult result, String name) throws InterruptedException {
        Path path = Path.of(name);
        if (result.orThrow().objects().isEmpty()) {
            if (name.endsWith("/")) {
                throw new ConvoyException(
                        name + ": a TTA program is one file; only native objects go into a directory");
            }
            AtomicFile.write(path, result.program());
        } else if (name.endsWith("/") || Files.isDirectory(path)) {
            writeObjects(result, path);
        } else {
            AtomicFile.write(path, relocatableObject(result));
        }
    }

    /** Removes the objects of an earlier compile, so that {@code DIR/*.o} is this one's. */
    public static List<Path> writeObjects(JobResult result, Path directory) {
        Map<String, byte[]> files = new LinkedHashMap<>();
        result.orThrow().objects().forEach(object -> files.put(stem(files.size()) + ".o", object));
        replace(directory, OBJECT, files);
        return files.keySet().stream().map(directory::resolve).toList();
    }

    /** All of a native job's objects as one. */
    public static byte[] relocatableObject(JobResult result) throws InterruptedException {
        if (result.orThrow().objects().size() == 1) {
            return result.objects().get(0);
        }
        try (ScratchDirectory scratch = new ScratchDirectory()) {
            List<String> arguments = new ArrayList<>(List.of("--relocatable", "-o", "-"));
            for (int i = 0; i < result.objects().size(); i++) {
                arguments.add(scratch.write(stem(i) + ".o", result.objects().get(i)));
            }
            ToolRun run = ToolRun.of("ld.lld", arguments, scratch.path(), new byte[0]);
            if (!run.succeeded()) {
                throw new ConvoyException("cannot join the objects: " + run.messages());
            }
            return run.output();
        }
    }

    /** Writes each partition's IR as text, before and after optimization. */
    public static void writeTemporaries(JobResult result, Path directory) {
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (int i = 0; i < result.temporaries().size(); i++) {
            JobResult.PartitionIr partition = result.temporaries().get(i);
            files.put(stem(i) + ".ll", text(partition.split()));
            byte[] optimized = partition.optimized();
            if (optimized != null) {
                files.put(stem(i) + ".optimized.ll", text(optimized));
            }
        }
        if (!files.isEmpty()) {
            replace(directory, TEMPORARY, files);
        }
    }

    /** Writes text if the name ends in {@code .ll}. */
    public static void writeModule(byte[] bitcode, Path file) {
        AtomicFile.write(file, file.toString().endsWith(".ll") ? text(bitcode) : bitcode);
    }

    static byte[] text(byte[] bitcode) {
        try (LlvmModule module = LlvmModule.parse("module", bitcode)) {
            return module.toText().getBytes(StandardCharsets.UTF_8);
        }
    }

    private static String stem(int partition) {
        return String.format(Locale.ROOT, "partition-%04d", partition);
    }

    private static void replace(Path directory, Pattern ours, Map<String, byte[]> files) {
        try {
            Files.createDirectories(directory);
            files.forEach((name, content) -> AtomicFile.write(directory.resolve(name), content));
            try (DirectoryStream<Path> present = Files.newDirectoryStream(directory)) {
                for (Path file : present) {
                    String name = String.valueOf(file.getFileName());
                    if (ours.matcher(name).matches() && !files.containsKey(name)) {
                        Files.delete(file);
                    }
                }
            }
        } catch (FileAlreadyExistsException e) {
            throw new ConvoyException(directory + ": cannot write: it is not a directory", e);
        } catch (IOException e) {
            throw FileFaults.cannot("write", directory, e);
        }
    }
}
