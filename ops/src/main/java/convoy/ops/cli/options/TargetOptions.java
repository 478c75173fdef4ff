package convoy.ops.cli.options;

import convoy.common.job.MachineFiles;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.compile.Request;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/** What {@code cc} and {@code submit} compile for: a TTA, or a native target. */
public final class TargetOptions extends CommandPart {
    private static final List<String> FOR_TTA_ONLY = List.of(
            "--abi",
            "--init-sp",
            "--data-start",
            "--effort",
            "--emulate",
            "--map",
            "--run",
            "--little-endian",
            "--little-endian64");

    @Option(
            names = {"-a", "--adf-file"},
            paramLabel = "M.adf",
            description = "The machine to compile for.")
    private @Nullable Path adf;

    @Mixin
    private final NativeOptions nativeOptions = new NativeOptions();

    /** Refuses the options that do not fit the kind of target, before any work is done. */
    public void validate(CompileOptions options) {
        ParseResult given = commandLine().getParseResult();
        if (!nativeOptions.isNative()) {
            if (nativeOptions.choosesProcessor()
                    || options.sources().clangFlags().stream()
                            .anyMatch(flag -> flag.startsWith("-m") || flag.startsWith("--sysroot"))) {
                throw wrong("-m... and --sysroot go with --target; a TTA is described by its ADF alone");
            }
            return;
        }
        if (adf != null) {
            throw wrong("give either -a or --target, not both");
        }
        for (String option : FOR_TTA_ONLY) {
            if (given.hasMatchedOption(option)) {
                throw wrong(option + " is for a TTA, and does not go with --target");
            }
        }
    }

    public boolean isGiven() {
        return adf != null || nativeOptions.isNative();
    }

    public boolean isNative() {
        return nativeOptions.isNative();
    }

    public @Nullable Path adf() {
        return adf;
    }

    public MachineFiles read() {
        if (!isGiven()) {
            throw wrong("name the machine with -a M.adf, or a native target with --target");
        }
        return adf != null ? Request.readMachine(adf) : MachineFiles.of(nativeOptions.target());
    }
}
