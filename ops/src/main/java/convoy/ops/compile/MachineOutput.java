package convoy.ops.compile;

import convoy.common.job.MachineFiles;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppWriter;
import convoy.common.store.AtomicFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a machine that was made from another, so that it has its operations in its new place too. */
public final class MachineOutput {
    private MachineOutput() {}

    /** Operations that would not be found for the new file go into an {@code .opp} file beside it, which replaces none. */
    public static void write(Path adf, MachineFiles files) {
        write(adf, files, new HashSet<>());
    }

    /** Each under its own name. */
    public static void writeAll(Path directory, Stream<MachineFiles> machines) {
        Set<OperationSet> provided = new HashSet<>();
        machines.forEachOrdered(files -> write(directory.resolve(files.name()), files, provided));
    }

    /** {@code provided} spares a large sweep a listing of its directory for each machine. */
    private static void write(Path adf, MachineFiles files, Set<OperationSet> provided) {
        if (!files.operations().custom().isEmpty()) {
            OperationSet needed = files.ownOperations();
            if (provided.add(needed)
                    && !defines(OperationSearchPath.standard(), needed)
                    && !defines(new OperationSearchPath(List.of(adf.resolveSibling(""))), needed)) {
                AtomicFile.write(freeFileBeside(adf), OppWriter.write(needed));
            }
        }
        AtomicFile.write(adf, files.adf());
    }

    private static boolean defines(OperationSearchPath path, OperationSet needed) {
        OperationSet found = path.load();
        return needed.custom().stream()
                .allMatch(operation -> found.find(operation.name()).isPresent());
    }

    private static Path freeFileBeside(Path adf) {
        Path first = OperationSearchPath.fileBeside(adf);
        Path file = first;
        for (int number = 2; Files.exists(file, LinkOption.NOFOLLOW_LINKS); number++) {
            file = first.resolveSibling(
                    String.valueOf(first.getFileName()).replaceFirst("\\.opp$", "-" + number + ".opp"));
        }
        return file;
    }
}
