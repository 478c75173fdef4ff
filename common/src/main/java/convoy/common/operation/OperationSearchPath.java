package convoy.common.operation;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.MachineIndex;
import convoy.common.store.FileFaults;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The directories in which {@code .opp} files are looked for, in order. The first definition of a name wins. */
public record OperationSearchPath(List<Path> directories) {
    /** OpenASIP's own modules, whose operations are built in and whose semantics are partly wrong. */
    private static final Set<String> BUILT_IN_MODULES = Set.of("base.opp", "double.opp");

    /** As OpenASIP: {@code TCE_OSAL_PATH}, the working directory, its {@code data}, and the user's own set. */
    public static OperationSearchPath standard() {
        return standard(Path.of(""));
    }

    /** As it is for a command that runs in another directory. */
    public static OperationSearchPath standard(Path working) {
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return of(System.getenv("TCE_OSAL_PATH"), working, Path.of(home));
    }

    static OperationSearchPath of(@Nullable String variable, Path working, Path home) {
        List<Path> directories = new ArrayList<>();
        for (String entry : Objects.toString(variable, "").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                directories.add(working.resolve(entry));
            }
        }
        directories.addAll(List.of(working, working.resolve("data"), home.resolve(".openasip/opset/custom")));
        return new OperationSearchPath(List.copyOf(directories));
    }

    /** The files that {@link #load} reads. */
    public List<Path> files() {
        List<Path> files = new ArrayList<>();
        for (Path directory : directories) {
            if (Files.isDirectory(directory) && Files.isReadable(directory)) {
                try (Stream<Path> entries = Files.list(directory)) {
                    entries.filter(OperationSearchPath::isUsersModule).sorted().forEach(files::add);
                } catch (IOException e) {
                    throw FileFaults.cannot("list", directory, e);
                }
            }
        }
        return files;
    }

    /** The file for a machine's operations. It has the machine's name, unless a file of that name would not be read. */
    public static Path fileBeside(Path adf) {
        String stem = String.valueOf(adf.getFileName()).replaceAll("(?i)\\.adf$|^\\.+", "");
        boolean ignored = stem.isEmpty() || BUILT_IN_MODULES.contains(stem.toLowerCase(Locale.ROOT) + ".opp");
        return adf.resolveSibling(stem + (ignored ? "-operations.opp" : ".opp"));
    }

    private static boolean isUsersModule(Path file) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return name.endsWith(".opp")
                && !name.startsWith(".")
                && !BUILT_IN_MODULES.contains(name)
                && Files.isRegularFile(file);
    }

    /**
     * The operations on this path. If the machine has others, those in the directory of its file follow them, so that a
     * machine and its operations can be used from anywhere.
     */
    public OperationSet loadFor(Path adf) {
        OperationSet found = load();
        Path beside = adf.resolveSibling("");
        if (new OperationSearchPath(List.of(beside)).files().isEmpty() || definesAll(found, adf)) {
            return found;
        }
        return new OperationSearchPath(
                        Stream.concat(directories.stream(), Stream.of(beside)).toList())
                .load();
    }

    private static boolean definesAll(OperationSet operations, Path adf) {
        try {
            return new MachineIndex(AdfReader.readForCheck(adf))
                    .units().stream()
                            .flatMap(unit -> unit.operations().stream())
                            .allMatch(operation ->
                                    operations.find(operation.name()).isPresent());
        } catch (ConvoyException reportedByWhoeverReadsIt) {
            return true;
        }
    }

    public OperationSet load() {
        List<Path> files = files();
        if (files.isEmpty()) {
            return OperationSet.BASE;
        }
        OppReader reader = new OppReader();
        files.forEach(file -> reader.add(file.toString(), UserFiles.read(file)));
        return reader.operations();
    }
}
