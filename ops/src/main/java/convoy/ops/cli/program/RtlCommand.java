package convoy.ops.cli.program;

import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlDirectory;
import convoy.hardware.rtl.RtlFiles;
import convoy.hardware.rtl.UserModules;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy rtl}. */
@Command(
        name = "rtl",
        mixinStandardHelpOptions = true,
        description = "Writes a machine as a synthesizable processor in Verilog.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy rtl -a examples/machines/dsp.adf -o core && make -C core synth",
            "  convoy rtl -a examples/machines/dsp.adf program.tpef -o core && make -C core run"
        })
public final class RtlCommand implements Runnable {
    @Mixin
    private final MachineOption machineOption = new MachineOption();

    @Mixin
    private final ModulesOption modules = new ModulesOption();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "The directory to write to.")
    private Path directory = Path.of("");

    @Parameters(arity = "0..1", paramLabel = "P.tpef", description = "A program, to add its images and a test bench.")
    private @Nullable Path file;

    @Override
    public void run() {
        Machine machine = machineOption.read();
        Program program = file == null ? null : TpefReader.read(file, machine);
        Core core = Core.of(machine, machineOption.operations());
        RtlDirectory.write(
                directory, RtlFiles.of(core, UserModules.read(core, modules.directories(machineOption)), program));
    }
}
