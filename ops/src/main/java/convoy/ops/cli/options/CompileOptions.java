package convoy.ops.cli.options;

import convoy.backend.Passes;
import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.MachineFiles;
import convoy.common.job.OptimizationLevel;
import convoy.common.sim.Measure;
import convoy.common.store.DiskCache;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command that compiles takes: all that decides the program but the machine, and the local resources. */
@Command(preprocessor = CompilerDialect.class)
public final class CompileOptions extends CommandPart {
    private static final int MAX_THREADS = 1024;
    private static final int MAX_EFFORT = 1000;

    @Mixin
    private final SourceOptions sources = new SourceOptions();

    @Mixin
    private final LinkControls controls = new LinkControls();

    @Mixin
    private final MeasureOptions measured = new MeasureOptions();

    private OptimizationLevel level = OptimizationLevel.O3;
    private @Nullable Boolean wideTypes;
    private int partitions;
    private int effort = 1;
    private int inlineThreshold = CodeOptions.DEFAULT;
    private int unrollThreshold = CodeOptions.DEFAULT;
    private int threads = Runtime.getRuntime().availableProcessors();
    private long stackPointer = LinkOptions.TOP_OF_MEMORY;
    private final List<LinkOptions.DataStart> dataStarts = new ArrayList<>();

    @Option(names = "--remarks", description = "Explain the schedule of each inner loop.")
    private boolean remarks;

    @Option(
            names = "--emulate",
            paramLabel = "OP",
            split = ",",
            description = "Do not use these operations, even where the machine has them.")
    private final List<String> emulated = new ArrayList<>();

    @Option(
            names = "--disable-pass",
            paramLabel = "NAME",
            split = ",",
            description = "Switch off these passes of the TTA backend, to find one that is at fault.")
    private final List<String> disabledPasses = new ArrayList<>();

    @Option(names = "--cache-dir", paramLabel = "DIR", description = "Keep all caches here (default: ~/.cache/convoy).")
    private Path cacheDirectory = DiskCache.defaultDirectory();

    @Option(
            names = {"-O", "--optimization-level"},
            paramLabel = "LEVEL",
            description = "-O0 to -O3 (the default), or -Os for small code.")
    void level(String name) {
        level = switch (name) {
            case "0" -> OptimizationLevel.O0;
            case "1", "g" -> OptimizationLevel.O1;
            case "2" -> OptimizationLevel.O2;
            case "3" -> OptimizationLevel.O3;
            case "s", "z" -> OptimizationLevel.OS;
            default -> throw wrong("-O" + name + " is no optimization level; use -O0, -O1, -O2, -O3 or -Os");
        };
    }

    @Option(
            names = "--abi",
            paramLabel = "c99|oacc",
            description = "With c99, the default, long long and double have 64 bits; with oacc they have 32.")
    void abi(String name) {
        if (!name.equals("oacc") && !name.equals("c99")) {
            throw wrong("--abi is c99 or oacc, not '" + name + "'");
        }
        wideTypes = name.equals("c99");
    }

    @Option(names = "--partitions", paramLabel = "N", description = "Cut the program into N parts (default: by size).")
    void partitions(int count) {
        partitions = inRange("--partitions", count, 1, LinkOptions.MAX_PARTITIONS);
    }

    @Option(names = "-j", paramLabel = "THREADS", description = "Work on this many threads (default: all cores).")
    void threads(int count) {
        threads = inRange("-j", count, 1, MAX_THREADS);
    }

    @Option(names = "--effort", paramLabel = "N", description = "Search N times as long for good schedules.")
    void effort(int factor) {
        effort = inRange("--effort", factor, 1, MAX_EFFORT);
    }

    @Option(names = "--inline-threshold", paramLabel = "N", description = "LLVM's threshold for inlining.")
    void inlineThreshold(int threshold) {
        inlineThreshold = inRange("--inline-threshold", threshold, 0, Integer.MAX_VALUE);
    }

    @Option(names = "--unroll-threshold", paramLabel = "N", description = "Unroll loops up to N IR instructions.")
    void unrollThreshold(int threshold) {
        unrollThreshold = inRange("--unroll-threshold", threshold, 0, Integer.MAX_VALUE);
    }

    @Option(
            names = "--init-sp",
            paramLabel = "ADDRESS",
            description = "Start the stack here, not at the top of memory.")
    void stackPointer(String text) {
        stackPointer = address("--init-sp", text);
    }

    @Option(
            names = "--data-start",
            paramLabel = "[SPACE,]ADDRESS",
            description = "Start global data here, in every address space or in the named ones.")
    void dataStart(String text) {
        String[] parts = text.contains(",") ? text.split(",", -1) : new String[] {"", text};
        if (parts.length % 2 != 0) {
            throw wrong("--data-start takes an address, or pairs of an address space's name and an address");
        }
        for (int i = 0; i < parts.length; i += 2) {
            dataStarts.add(new LinkOptions.DataStart(parts[i], address("--data-start", parts[i + 1])));
        }
    }

    /** Gathers the options for a machine that is at hand. */
    public Request request(MachineFiles machine) {
        return request(machine, false);
    }

    public Request request(MachineFiles given, boolean map) {
        validate(given);
        MachineFiles machine = new MachineFiles(
                given.name(), given.adf(), given.operations().emulating(emulated), given.nativeTarget());
        CodeOptions code = controls.apply(new CodeOptions(level, effort, inlineThreshold, unrollThreshold, remarks));
        if (remarks && machine.nativeTarget() != null) {
            code = code.withLlvmOptions(List.of("-pass-remarks=loop-", "-pass-remarks-missed=loop-"));
        }
        return new Request(machine, sources(), linkOptions(map), code.withoutPasses(disabledPasses));
    }

    /** Refuses what code generation would refuse, also for a command that stops before it or has no machine. */
    public void validate(@Nullable MachineFiles machine) {
        boolean isNative = machine != null && machine.nativeTarget() != null;
        if (measured.measure() != null && isNative) {
            throw wrong("--measure counts cycles in the simulator, so it needs a TTA machine");
        }
        if (!disabledPasses.isEmpty()) {
            checkDisabledPasses(isNative);
        }
        if (machine != null) {
            machine.operations().emulating(emulated);
        }
        controls.validate();
    }

    private void checkDisabledPasses(boolean isNative) {
        if (isNative) {
            throw wrong("--disable-pass names passes of the TTA backend, which a native target does not use");
        }
        try {
            Passes.checkOptional(disabledPasses);
        } catch (ConvoyException e) {
            throw wrong("--disable-pass: " + e.getMessage());
        }
    }

    public LinkOptions linkOptions(boolean map) {
        LinkOptions options = controls.apply(new LinkOptions(partitions, stackPointer, List.copyOf(dataStarts), map))
                .measuring(measured.measure());
        return wideTypes == null ? options : options.withWideTypes(wideTypes);
    }

    /** The files that the options have the command read, apart from headers. */
    public Stream<Path> inputs() {
        return Stream.concat(sources().files().stream(), controls.files().stream());
    }

    public Compiler newCompiler() {
        return new Compiler(cacheDirectory, threads);
    }

    public Path cacheDirectory() {
        return cacheDirectory;
    }

    public int threadCount() {
        return threads;
    }

    public Sources sources() {
        Measure measure = measured.measure();
        return sources.sources(measure != null && measure.isOfLines());
    }

    public OptimizationLevel optimizationLevel() {
        return level;
    }

    public boolean wideTypes() {
        return linkOptions(false).wideTypes();
    }

    private int inRange(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw wrong(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    private long address(String option, String text) {
        if (!text.matches("\\d{1,18}|0[xX]\\p{XDigit}{1,15}")) {
            throw wrong(option + " needs a decimal or hexadecimal address, not '" + text + "'");
        }
        return text.matches("\\d+") ? Long.parseLong(text) : Long.decode(text);
    }
}
