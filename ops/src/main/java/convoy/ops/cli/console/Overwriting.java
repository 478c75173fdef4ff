package convoy.ops.cli.console;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Keeps a slip of the hand from destroying a source. */
public final class Overwriting {
    private Overwriting() {}

    /** Throws a mistake of usage if the output is one of the inputs. Null is an output that was not asked for. */
    public static void refuse(CommandSpec command, Stream<Path> inputs, @Nullable Path output) {
        if (output != null && inputs.map(Overwriting::identity).anyMatch(identity(output)::equals)) {
            throw new ParameterException(command.commandLine(), output + " is an input, and would be overwritten");
        }
    }

    /** Refuses, before minutes of work, an output that cannot be written or that would replace an input. */
    public static void checkOutputs(CommandSpec command, Stream<Path> inputs, List<Path> outputs) {
        Set<Path> taken = inputs.map(Overwriting::identity).collect(Collectors.toCollection(HashSet::new));
        for (Path output : outputs) {
            Path absolute = identity(output);
            if (!taken.add(absolute)) {
                throw new ParameterException(
                        command.commandLine(), output + " is an input or another output, and would be overwritten");
            }
            if (Files.isDirectory(absolute)) {
                throw new ConvoyException(output + ": cannot write: it is a directory");
            }
            Path directory = requireNonNull(absolute.getParent());
            if (!Files.exists(absolute) && !(Files.isDirectory(directory) && Files.isWritable(directory))) {
                throw new ConvoyException(output + ": cannot write: " + directory + " is not a writable directory");
            }
        }
    }

    /** A write follows links, so a file is known by where they lead. */
    private static Path identity(Path file) {
        try {
            return Files.isRegularFile(file)
                    ? file.toRealPath()
                    : file.toAbsolutePath().normalize();
        } catch (IOException e) {
            throw FileFaults.cannot("read", file, e);
        }
    }
}
