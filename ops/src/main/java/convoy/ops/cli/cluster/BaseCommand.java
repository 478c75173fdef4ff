package convoy.ops.cli.cluster;

import convoy.ops.cli.console.CommandPart;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** What the commands of this package share. */
abstract class BaseCommand extends CommandPart implements Callable<Integer> {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    void print(String line) {
        PrintWriter out = commandLine().getOut();
        out.println(line);
        out.flush();
    }

    int inRange(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw wrong(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
