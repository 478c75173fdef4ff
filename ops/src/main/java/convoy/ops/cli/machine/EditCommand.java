package convoy.ops.cli.machine;

import convoy.common.job.MachineFiles;
import convoy.common.machine.Machine;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Differences;
import convoy.explore.machine.Editable;
import convoy.ops.compile.Request;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code convoy machine edit}. */
@Command(
        name = "edit",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description =
                "Adds and removes a machine's parts, in the order given. The result is written only if C can be compiled for it.",
        customSynopsis = "convoy machine edit M.adf -o OUT.adf EDIT...",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy machine edit dsp.adf -o my.adf --add-operation rotl,divu:12",
            "  convoy machine edit my.adf -o my.adf --add-unit alu2=add,xor --add-bus B4"
        })
public final class EditCommand implements Callable<Integer> {
    @Parameters(paramLabel = "M.adf", description = "The machine to start from. It may also be the output.")
    private Path file = Path.of("");

    @Mixin
    private final EditOptions edits = new EditOptions();

    @Override
    public Integer call() {
        if (!edits.any()) {
            throw edits.wrong("name an edit, such as --add-operation rotl");
        }
        MachineFiles files = Request.readMachine(file);
        Machine before = Editable.machine(files);
        Machine after = edits.apply(before, files.operations());
        edits.write(after, files.operations());
        PrintWriter out = edits.commandLine().getOut();
        Differences.between(before, after).forEach(out::println);
        out.println("connections: " + Connection.allOf(before).size() + " before, "
                + Connection.allOf(after).size() + " after");
        return ExitCode.OK;
    }
}
