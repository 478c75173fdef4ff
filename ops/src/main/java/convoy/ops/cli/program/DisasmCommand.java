package convoy.ops.cli.program;

import convoy.common.machine.Machine;
import convoy.common.program.asm.Disassembler;
import convoy.common.program.tpef.TpefReader;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code convoy disasm}. */
@Command(
        name = "disasm",
        mixinStandardHelpOptions = true,
        description = "Prints a program in OpenASIP's assembly language.",
        footerHeading = "%nExample:%n",
        footer = "  convoy disasm -a examples/machines/dsp.adf program.tpef")
public final class DisasmCommand implements Runnable {
    @Mixin
    private final MachineOption machineOption = new MachineOption();

    @Parameters(paramLabel = "P.tpef", description = "The program.")
    private Path file = Path.of("");

    @Override
    public void run() {
        Machine machine = machineOption.read();
        System.out.print(Disassembler.disassemble(TpefReader.read(file, machine), machine));
        System.out.flush();
    }
}
