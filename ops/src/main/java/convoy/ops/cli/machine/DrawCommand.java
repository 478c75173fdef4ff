package convoy.ops.cli.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.io.UserFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Profile;
import convoy.common.sim.Simulator;
import convoy.common.store.AtomicFile;
import convoy.explore.draw.Drawing;
import convoy.explore.measure.Activity;
import convoy.explore.measure.ProfileText;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Overwriting;
import convoy.ops.compile.Request;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy machine draw}. */
@Command(
        name = "draw",
        mixinStandardHelpOptions = true,
        description =
                "Draws a machine's units, sockets and buses as SVG, shaded by their use if a program or a profile is given.",
        footerHeading = "%nExamples:%n",
        footer = {"  convoy machine draw dsp.adf -o dsp.svg", "  convoy machine draw dsp.adf fir.tpef -o dsp.svg"})
public final class DrawCommand extends CommandPart implements Callable<Integer> {

    @Parameters(index = "0", paramLabel = "M.adf", description = "The machine.")
    private Path file = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "P.tpef", description = "A program to run for its profile.")
    private @Nullable Path program;

    @Option(names = "--profile", paramLabel = "FILE", description = "A profile that 'sim --profile 2>FILE' saved.")
    private @Nullable Path saved;

    @Option(
            names = "--max-cycles",
            paramLabel = "N",
            description = "Fail if the program needs more cycles (default: a billion).")
    private long maxCycles = 1_000_000_000;

    @Option(
            names = "-o",
            paramLabel = "OUT.svg",
            description = "Where to write the drawing (default: standard output).")
    private @Nullable Path output;

    @Override
    public Integer call() {
        if (program != null && saved != null) {
            throw wrong("give either a program or --profile, not both");
        }
        if (maxCycles < 1) {
            throw wrong("--max-cycles must be at least 1");
        }
        Overwriting.refuse(command(), Stream.of(file, program, saved).filter(Objects::nonNull), output);
        Machine machine = AdfReader.read(file);
        Profile profile = profile(machine);
        String title = file.getFileName()
                + (profile == null ? "" : String.format(Locale.ROOT, ", %,d cycles", profile.cycles()));
        byte[] svg = Drawing.of(title, machine, profile == null ? null : new Activity(machine, profile))
                .getBytes(UTF_8);
        if (output == null) {
            System.out.writeBytes(svg);
            System.out.flush();
        } else {
            AtomicFile.write(output, svg);
        }
        return ExitCode.OK;
    }

    private @Nullable Profile profile(Machine machine) {
        if (saved != null) {
            return ProfileText.read(saved.toString(), UserFiles.read(saved), machine);
        }
        if (program == null) {
            return null;
        }
        return new Simulator(machine, Request.operationsFor(file), TpefReader.read(program, machine))
                .output(OutputStream.nullOutputStream())
                .maxCycles(maxCycles)
                .profile(true)
                .run()
                .profile();
    }
}
