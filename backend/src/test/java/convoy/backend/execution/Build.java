package convoy.backend.execution;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ConvoyException;
import convoy.common.TestFiles;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.JumpCounts;
import convoy.common.profile.ProbeMap;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Profile;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program for a machine, with what tests ask of it. It can use {@code check.h}, and is compiled on first need. */
final class Build {
    static final Path ROOT = Path.of(System.getProperty("convoy.root")).toAbsolutePath();
    static final Path SOURCES = ROOT.resolve("backend/src/test/resources/convoy/backend/execution");
    private static final long MAX_CYCLES = 3_000_000_000L;
    private static final int MAX_OUTPUT_BYTES = 64 << 20;

    /** {@code fault} is a compile error, a runtime error or a nonzero exit status; otherwise it is empty. */
    record Run(String fault, String output, long cycles) {}

    private final MachineFiles machine;
    private final Options options;
    private @Nullable JobResult result;

    private Build(MachineFiles machine, Options options) {
        this.machine = machine;
        this.options = options;
    }

    /** {@code arguments} are files and {@link Options}. */
    static Build of(Machine machine, OperationSet operations, List<String> arguments) {
        List<String> all = new ArrayList<>(arguments);
        all.add("-I" + ROOT.resolve("runtime/src/test/c"));
        Options options = Options.parse(all);
        return new Build(
                new MachineFiles("test.adf", AdfWriter.write(machine), operations.emulating(options.emulated())),
                options);
    }

    static Build of(Machine machine, OperationSet operations, Path source, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add(SOURCES.resolve(source).toString());
        return of(machine, operations, arguments);
    }

    static Build of(Machine machine, String source, String... options) {
        return of(machine, OperationSet.BASE, Path.of(source), options);
    }

    /** Writes the text to the directory, after a line that includes {@code check.h}. */
    static Build ofText(Machine machine, OperationSet operations, Path directory, String text, String... options)
            throws IOException {
        Path source = Files.writeString(directory.resolve("m.c"), "#include \"check.h\"\n" + text + "\n");
        return of(machine, operations, source, options);
    }

    static Machine example(String name) {
        return TestFiles.example(name);
    }

    /** Takes the first schedule that the search finds, which is many times quicker. */
    Build hasty() {
        return new Build(machine, options.withEffort(0));
    }

    /** As the first build of {@code --pgo}. */
    Build training() {
        return new Build(machine, options.with(options.code().forTraining()));
    }

    Build using(ExecutionProfile profile) {
        return new Build(machine, options.with(options.code().withProfile(profile)));
    }

    ExecutionProfile profile() throws InterruptedException {
        JumpCounts counts = new JumpCounts(length());
        simulator().countJumps(counts).run();
        return ProbeMap.profile(program(), counts);
    }

    long cyclesIn(String procedure) throws InterruptedException {
        return requireNonNull(simulator().profile(true).run().profile()).procedures().stream()
                .filter(count -> count.name().equals(procedure))
                .mapToLong(Profile.Count::count)
                .sum();
    }

    private Simulator simulator() throws InterruptedException {
        return new Simulator(machine.machine(), machine.operations(), program()).maxCycles(MAX_CYCLES);
    }

    private JobResult result() throws InterruptedException {
        if (result == null) {
            result = Pipeline.compile(machine, options);
        }
        return result;
    }

    private Program program() throws InterruptedException {
        return TpefReader.read("the program", result().program(), machine.machine());
    }

    int length() throws InterruptedException {
        return program().instructions().size();
    }

    Run run(long maxCycles) throws InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(int b) {
                assertThat(size()).as("bytes printed").isLessThan(MAX_OUTPUT_BYTES);
                super.write(b);
            }
        };
        String fault;
        long cycles = 0;
        try {
            SimulationResult end =
                    simulator().output(output).maxCycles(maxCycles).run();
            fault = end.exitStatus() == 0 ? "" : "exit status " + end.exitStatus();
            cycles = end.cycles();
        } catch (ConvoyException e) {
            fault = String.valueOf(e.getMessage());
        }
        return new Run(fault, output.toString(StandardCharsets.ISO_8859_1), cycles);
    }

    String output() throws InterruptedException {
        Run run = run(MAX_CYCLES);
        assertThat(run.fault()).isEmpty();
        return run.output();
    }

    String fault() throws InterruptedException {
        return run(MAX_CYCLES).fault();
    }

    void passesItsChecks() throws InterruptedException {
        assertThat(output()).isEqualTo("done\n");
    }

    List<String> remarks() throws InterruptedException {
        return result().diagnostics().stream().map(Diagnostic::message).toList();
    }

    /** The destination of every move, in assembly. */
    List<String> destinations() throws InterruptedException {
        return moves().stream()
                .map(move -> Notation.of(move.destination()))
                .distinct()
                .toList();
    }

    List<Move> moves() throws InterruptedException {
        return program().instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .toList();
    }

    List<Instruction> procedure(String name) throws InterruptedException {
        Program program = program();
        List<Program.CodeLabel> from = program.procedures().stream()
                .dropWhile(label -> !label.name().equals(name))
                .toList();
        return program.instructions()
                .subList(
                        from.get(0).address(),
                        from.size() > 1
                                ? from.get(1).address()
                                : program.instructions().size());
    }

    List<String> procedures() throws InterruptedException {
        return program().procedures().stream().map(Program.CodeLabel::name).toList();
    }
}
