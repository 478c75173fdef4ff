package convoy.common.measure;

import static java.util.Objects.requireNonNull;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.host.Host;
import convoy.common.host.Originals;
import convoy.common.host.PrivateFiles;
import convoy.common.host.ProgramInput;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Measure;
import convoy.common.sim.Measurement;
import convoy.common.sim.OperationBehaviour;
import convoy.common.sim.Profile;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One compiled program, ready to be run and profiled. */
public final class Simulation {
    private static final Set<String> CLOCKS = Set.of("ecc", "rtc", "rtimer");
    private static final Set<String> INPUTS = Set.of("stream_in", "stream_in_status");

    private final Machine machine;
    private final OperationSet operations;
    private final Program program;
    private final Set<String> triggered = new HashSet<>();

    public Simulation(Machine machine, OperationSet operations, byte[] tpef) {
        this.machine = machine;
        this.operations = operations;
        program = TpefReader.read("the program", tpef, machine);
        for (Instruction instruction : program.instructions()) {
            instruction.moves().forEach(move -> move.operation().ifPresent(this::noteTrigger));
        }
    }

    /** An operation's graph triggers others in turn. */
    private void noteTrigger(String operation) {
        if (triggered.add(operation.toLowerCase(Locale.ROOT))) {
            operations.find(operation).stream()
                    .flatMap(definition -> definition.semantics().stream())
                    .flatMap(dag -> dag.steps().stream())
                    .forEach(step -> noteTrigger(step.operation()));
        }
    }

    /** Whether the job alone decides the run. A stream unit's file, the clock's rate and the user's Java classes can change unseen. */
    public boolean isRepeatable() {
        return !isTimed()
                && Collections.disjoint(triggered, INPUTS)
                && ServiceLoader.load(OperationBehaviour.class).stream()
                        .allMatch(behaviour ->
                                Collections.disjoint(triggered, behaviour.get().operations()));
    }

    private boolean isTimed() {
        return !Collections.disjoint(triggered, CLOCKS);
    }

    /** Runs on the input's arguments and standard input, and on a copy of the files. */
    public Outcome run(long maxCycles, @Nullable Measure measure, ProgramInput input, Originals originals) {
        PrivateFiles files = new PrivateFiles(originals);
        Host host = input.host(files);
        DigestOutputStream errors = hasher();
        DigestOutputStream printed = hasher();
        DigestOutputStream streamed = hasher();
        SimulationResult result;
        try {
            Simulator simulator = new Simulator(machine, operations, program);
            if (measure != null) {
                simulator.measure(new Measurement(measure, program));
            }
            result = simulator
                    .output(printed)
                    .errors(errors)
                    .host(host)
                    .streamOutput(streamed)
                    .maxCycles(maxCycles)
                    .profile(true)
                    .run();
        } catch (ConvoyException e) {
            return new Outcome.Failure(Outcome.Stage.RUN, String.valueOf(e.getMessage()));
        }
        ContentKey output = ContentKey.of(
                printed.getMessageDigest().digest(),
                errors.getMessageDigest().digest(),
                streamed.getMessageDigest().digest(),
                files.changes().hex().getBytes(StandardCharsets.US_ASCII),
                ByteBuffer.allocate(Integer.BYTES).putInt(result.exitStatus()).array());
        Profile all = requireNonNull(result.profile());
        Profile usage = new Profile(
                all.cycles(),
                all.procedures(),
                List.of(),
                all.buses(),
                all.units(),
                all.operations(),
                all.connections());
        return new Outcome.Run(program.instructions().size(), output.hex(), isTimed() || host.clockWasRead(), usage);
    }

    private static DigestOutputStream hasher() {
        try {
            return new DigestOutputStream(OutputStream.nullOutputStream(), MessageDigest.getInstance("SHA-256"));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java runtime has SHA-256", e);
        }
    }
}
