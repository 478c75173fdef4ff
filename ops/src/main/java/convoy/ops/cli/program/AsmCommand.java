package convoy.ops.cli.program;

import convoy.common.io.UserFiles;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.program.tpef.TpefWriter;
import convoy.common.store.AtomicFile;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Overwriting;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy asm}. */
@Command(
        name = "asm",
        mixinStandardHelpOptions = true,
        description = "Assembles a program written in OpenASIP's assembly language.",
        footerHeading = "%nExample:%n",
        footer = "  convoy asm -a examples/machines/dsp.adf -o program.tpef program.tceasm")
public final class AsmCommand extends CommandPart implements Runnable {

    @Mixin
    private final MachineOption machineOption = new MachineOption();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "P.tpef",
            description = "The program to write.")
    private Path output = Path.of("");

    @Parameters(paramLabel = "P.tceasm", description = "The assembly text.")
    private Path source = Path.of("");

    @Override
    public void run() {
        Overwriting.refuse(command(), Stream.of(source, machineOption.path()), output);
        Machine machine = machineOption.read();
        String text = new String(UserFiles.read(source), StandardCharsets.UTF_8);
        Program program =
                Assembler.assemble(source.toString(), text, machine, machineOption.operations(), System.err::println);
        AtomicFile.write(output, TpefWriter.write(program, machine));
    }
}
