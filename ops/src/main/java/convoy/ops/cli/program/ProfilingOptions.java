package convoy.ops.cli.program;

import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.sim.CallTree;
import convoy.common.sim.Measure;
import convoy.common.sim.Measurement;
import convoy.common.sim.Profile;
import convoy.common.sim.Simulator;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import convoy.explore.profile.CallProfile;
import convoy.explore.profile.CallgrindFile;
import convoy.explore.profile.ProfilePage;
import convoy.explore.profile.SourceTexts;
import convoy.explore.profile.TextProfile;
import convoy.ops.cli.console.Overwriting;
import convoy.ops.cli.options.MeasureOptions;
import convoy.ops.explore.CompilerToolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of {@code sim} that tell where the cycles went. They serve one run. */
final class ProfilingOptions {
    @Mixin
    private final MeasureOptions measured = new MeasureOptions();

    @Option(
            names = "--profile",
            description = "Print cycles by function, caller and line, and the use of each bus, unit and connection, on"
                    + " standard error.")
    private boolean print;

    @Option(names = "--callgrind", paramLabel = "FILE", description = "Write the profile in callgrind's format.")
    private @Nullable Path callgrind;

    @Option(
            names = "--html",
            paramLabel = "OUT.html",
            description = "Write the profile as a page, with a flame graph, the source and the hot loops' schedules.")
    private @Nullable Path page;

    private @Nullable CallTree tree;
    private @Nullable Measurement measurement;

    /** {@code others} are the files that the command reads or writes besides. */
    void validate(CommandSpec command, Stream<@Nullable Path> others) {
        Overwriting.checkOutputs(
                command,
                others.flatMap(Stream::ofNullable),
                Stream.of(callgrind, page).flatMap(Stream::ofNullable).toList());
    }

    void prepare(Simulator simulator, Program program) {
        Measure measure = measured.measure();
        if (measure != null) {
            measurement = new Measurement(measure, program);
            simulator.measure(measurement);
        }
        if (print || callgrind != null || page != null) {
            tree = new CallTree();
            simulator.profile(true).recordCalls(tree);
        }
    }

    boolean hasMeasured() {
        return measuredCycles() > 0;
    }

    long measuredCycles() {
        return measurement == null ? 0 : measurement.cycles();
    }

    /** {@code failure} says what ended the run early, if something did. */
    void report(
            Machine machine, Program program, Path tpef, Path adf, @Nullable Profile usage, @Nullable String failure)
            throws InterruptedException {
        if (measurement != null) {
            if (!hasMeasured()) {
                System.err.println("'" + measurement.measure().function()
                        + "' was not measured: the run ended before it got there");
                return;
            }
            System.err.print(measurement.report());
        }
        if (tree == null || usage == null) {
            return;
        }
        // Only a compiled program has the library's routines.
        Predicate<String> emulates =
                program.stackPointer() == null ? name -> false : CompilerToolchain.emulationRoutines(machine, true);
        CallProfile profile = new CallProfile(program, tree, emulates);
        String title = tpef.getFileName() + " on " + adf.getFileName();
        if (print) {
            System.err.print(TextProfile.of(profile, usage));
        }
        if (callgrind != null) {
            AtomicFile.write(callgrind, CallgrindFile.of(profile, title));
        }
        if (page != null) {
            AtomicFile.write(page, ProfilePage.of(profile, usage, machine, title, notes(failure), sourcesOf(tpef)));
        }
    }

    private List<String> notes(@Nullable String failure) {
        List<String> notes = new ArrayList<>();
        if (measurement != null) {
            notes.add("Only the cycles within " + measurement.measure().function() + " are counted ("
                    + String.join("; ", measurement.report().lines().toList()) + ").");
        }
        if (failure != null) {
            notes.add("The profile covers the run up to a " + failure + ".");
        }
        return notes;
    }

    private static SourceTexts sourcesOf(Path tpef) {
        try {
            return new SourceTexts(Path.of(""), Files.getLastModifiedTime(tpef).toInstant());
        } catch (IOException e) {
            throw FileFaults.cannot("read", tpef, e);
        }
    }
}
