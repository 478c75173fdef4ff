package convoy.ops.cli.console;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Keeps a slip of the hand from destroying a source. */
public final class Overwriting {
    private Overwriting() {}

    /** Throws a mistake of usage if the output is one of the inputs. */
    public static void refuse(CommandSpec command, Stream<Path> inputs, Path output) {
        Path written = output.toAbsolutePath().normalize();
        if (inputs.anyMatch(input -> input.toAbsolutePath().normalize().equals(written))) {
            throw new ParameterException(command.commandLine(), output + " is an input, and would be overwritten");
        }
    }

    /** Refuses, before minutes of work, an output that cannot be written or that would replace an input. */
    public static void checkOutputs(CommandSpec command, Stream<Path> inputs, List<Path> outputs) {
        Set<Path> taken = new HashSet<>();
        inputs.forEach(file -> taken.add(file.toAbsolutePath().normalize()));
        for (Path output : outputs) {
            Path absolute = output.toAbsolutePath().normalize();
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
}
