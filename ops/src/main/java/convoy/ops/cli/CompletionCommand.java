package convoy.ops.cli;

import convoy.ops.cli.console.CommandPart;
import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code convoy completion}. */
@Command(
        name = "completion",
        description = "Prints a script that makes Bash or Zsh complete Convoy's commands and options.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  source <(convoy completion)",
            "  convoy completion > ~/.local/share/bash-completion/completions/convoy"
        })
public final class CompletionCommand extends CommandPart implements Runnable {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public void run() {
        PrintWriter out = commandLine().getOut();
        out.print(AutoComplete.bash("convoy", new CommandLine(new Main())));
        out.flush();
    }
}
