package convoy.ops.cli.machine;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.Ports;
import convoy.explore.machine.RegisterFiles;
import convoy.ops.compile.Request;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy machine new}. */
@Command(
        name = "new",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Writes a small machine that runs C, with any edits made to it.",
        customSynopsis = "convoy machine new -o OUT.adf [OPTION]... [EDIT]...",
        footerHeading = "%nExample:%n",
        footer = "  convoy machine new -o my.adf --buses 4 --add-operation mul,mac")
public final class NewCommand implements Callable<Integer> {
    private static final int MAX_BUSES = 64;

    @Option(names = "--buses", paramLabel = "N", description = "The number of buses (default: 3).")
    private int buses = 3;

    @Option(names = "--registers", paramLabel = "N", description = "The number of registers (default: 16).")
    private int registers = 16;

    @Option(names = "--word-bits", paramLabel = "32|64", description = "The size of a word (default: 32).")
    private int wordBits = Integer.SIZE;

    @Option(names = "--big-endian", description = "Put a word's most significant byte first.")
    private boolean bigEndian;

    @Mixin
    private final EditOptions edits = new EditOptions();

    @Override
    public Integer call() {
        require(buses >= 1 && buses <= MAX_BUSES, "--buses must be from 1 to " + MAX_BUSES);
        require(
                registers >= 1 && registers <= RegisterFiles.MAX_SIZE,
                "--registers must be from 1 to " + RegisterFiles.MAX_SIZE);
        require(wordBits == Integer.SIZE || wordBits == Long.SIZE, "--word-bits must be 32 or 64");
        require(wordBits == Integer.SIZE || !bigEndian, "a 64-bit machine must be little-endian");
        NewMachine.Words words = wordBits == Long.SIZE
                ? NewMachine.Words.LITTLE_ENDIAN_64
                : bigEndian ? NewMachine.Words.BIG_ENDIAN_32 : NewMachine.Words.LITTLE_ENDIAN_32;
        OperationSet known = Request.userOperations();
        Machine machine = edits.apply(NewMachine.of(words, buses, registers), known);
        edits.write(machine, known);
        edits.commandLine()
                .getOut()
                .println(edits.output() + ": "
                        + String.join(", ", Ports.byOwner(machine).keySet()) + " on "
                        + machine.buses().stream().map(Bus::name).collect(Collectors.joining(", ")));
        return ExitCode.OK;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw edits.wrong(message);
        }
    }
}
