package convoy.ops.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code convoy completion}. */
@Command(
        name = "completion",
        description = "Prints a script that makes Bash or Zsh complete Convoy's commands and options.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  source <(convoy completion)",
            "  convoy completion > ~/.local/share/bash-completion/completions/convoy"
        })
public final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public void run() {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        out.print(AutoComplete.bash("convoy", new CommandLine(new Main())));
        out.flush();
    }
}
