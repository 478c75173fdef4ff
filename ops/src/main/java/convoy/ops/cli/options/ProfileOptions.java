package convoy.ops.cli.options;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.profile.ProfileFile;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.compile.Training;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code cc} and {@code submit} that give a job a profile. */
public final class ProfileOptions extends CommandPart {

    @Option(
            names = "--profile-use",
            paramLabel = "FILE",
            description = "Optimize for the run that 'sim --profile-out' counted.")
    private @Nullable Path file;

    @Option(names = "--pgo", description = "Compile, simulate, and compile again for the profile of that run.")
    private boolean train;

    @Option(
            names = "--pgo-cycles",
            paramLabel = "N",
            description = "End that run after so many cycles (default: " + Training.DEFAULT_MAX_CYCLES + ").")
    private @Nullable Long maxCycles;

    /** Refuses wrong combinations, before any work is done. */
    public void validate(TargetOptions target) {
        if (train && file != null) {
            throw wrong("--pgo makes its own profile, so it does not go with --profile-use");
        }
        if ((train || file != null) && target.isNative()) {
            throw wrong("--pgo and --profile-use steer the TTA backend, which a native target does not use");
        }
        if (maxCycles != null && (!train || maxCycles < 1)) {
            throw wrong("--pgo-cycles goes with --pgo, and must be at least 1");
        }
    }

    public boolean trains() {
        return train;
    }

    public Stream<Path> inputs() {
        return Stream.ofNullable(file);
    }

    /** The job with the profile that was asked for. A file that is no profile draws a warning, and is not used. */
    public Job apply(Job job, Training.Builder builder, InputOptions input, Consumer<Diagnostic> warnings)
            throws InterruptedException {
        if (train) {
            return Training.train(
                    job,
                    builder,
                    maxCycles == null ? Training.DEFAULT_MAX_CYCLES : maxCycles,
                    input.trainingHost(),
                    warnings);
        }
        if (file == null) {
            return job;
        }
        byte[] content = UserFiles.read(file);
        try {
            return job.with(job.codeOptions().withProfile(ProfileFile.read(content)));
        } catch (ConvoyException e) {
            warnings.accept(Diagnostic.warning("the profile " + file + " is ignored, because " + e.getMessage()));
            return job;
        }
    }
}
