package convoy.ops.cli;

import static java.util.Objects.requireNonNull;

import convoy.backend.MachineCheck;
import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.explore.SuggestCommand;
import convoy.ops.cli.machine.CostCommand;
import convoy.ops.cli.machine.DrawCommand;
import convoy.ops.cli.machine.EditCommand;
import convoy.ops.cli.machine.NewCommand;
import convoy.ops.compile.Request;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code convoy machine}. */
@Command(
        name = "machine",
        mixinStandardHelpOptions = true,
        description = "Makes, edits, draws, checks, costs and extends machine descriptions.",
        subcommands = {
            NewCommand.class,
            EditCommand.class,
            DrawCommand.class,
            CostCommand.class,
            SuggestCommand.class,
            MachineCommand.Check.class
        })
public final class MachineCommand {
    @Command(
            name = "check",
            mixinStandardHelpOptions = true,
            description = "Lists every reason why C cannot be compiled for a machine, each with a remedy.",
            footerHeading = "%nExample:%n",
            footer = "  convoy machine check examples/machines/dsp.adf")
    static final class Check implements Callable<Integer> {
        @Spec
        private @Nullable CommandSpec command;

        @Parameters(paramLabel = "M.adf", arity = "1..*", description = "The machines to check.")
        private List<Path> files = new ArrayList<>();

        @Override
        public Integer call() {
            var commandLine = requireNonNull(command).commandLine();
            int status = ExitCode.OK;
            for (Path file : files) {
                List<String> errors = errors(file, Request.operationsFor(file), commandLine.getErr());
                errors.forEach(commandLine.getErr()::println);
                if (errors.isEmpty()) {
                    commandLine.getOut().println(file + ": C can be compiled for this machine");
                } else {
                    status = ExitCode.SOFTWARE;
                }
            }
            return status;
        }

        private static List<String> errors(Path file, OperationSet operations, PrintWriter warnings) {
            try {
                Machine machine = AdfReader.readForCheck(file);
                MachineCheck.warnings(machine, operations)
                        .forEach(warning -> warnings.println(file + ": warning: " + warning));
                List<String> problems = MachineCheck.problems(machine, operations);
                if (problems.isEmpty()) {
                    // The check passes over operations that the compiler would not use, but the reader does not.
                    AdfReader.read(file);
                }
                return problems.stream()
                        .map(problem -> file + ": error: " + problem)
                        .toList();
            } catch (ConvoyException unreadable) {
                return List.of(Console.format(Diagnostic.of(file.toString(), unreadable)));
            }
        }
    }
}
