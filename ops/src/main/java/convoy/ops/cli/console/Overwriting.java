package convoy.ops.cli.console;

import java.nio.file.Path;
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
}
