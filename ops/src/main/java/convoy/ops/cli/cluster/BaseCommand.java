package convoy.ops.cli.cluster;

import static java.util.Objects.requireNonNull;

import convoy.ops.cli.console.Console;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands of this package share. */
abstract class BaseCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    CommandSpec command() {
        return requireNonNull(command);
    }

    void print(String line) {
        PrintWriter out = command().commandLine().getOut();
        out.println(line);
        out.flush();
    }

    Console newConsole() {
        return new Console(command().commandLine().getErr());
    }

    ParameterException wrong(String message) {
        return new ParameterException(command().commandLine(), message);
    }

    int inRange(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw wrong(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
