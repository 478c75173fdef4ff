package convoy.ops.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code convoy} command. */
@Command(
        name = "convoy",
        mixinStandardHelpOptions = true,
        description = "Compiles C for transport-triggered processors.",
        subcommands = {})
public final class Main {
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main()).execute(arguments));
    }
}
