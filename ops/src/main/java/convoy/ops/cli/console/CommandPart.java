package convoy.ops.cli.console;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command, or a group of options mixed into one. Either speaks to the user through the command that runs. */
public abstract class CommandPart {
    @Spec
    private @Nullable CommandSpec own;

    /** Null unless this is mixed into a command. */
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec mixee;

    public final CommandSpec command() {
        return mixee != null ? mixee : requireNonNull(own);
    }

    public final CommandLine commandLine() {
        return command().commandLine();
    }

    public final Console newConsole() {
        return new Console(commandLine().getErr());
    }

    /** A mistake of usage, which ends the command with status 2. */
    public final ParameterException wrong(String message) {
        return new ParameterException(commandLine(), message);
    }
}
