package convoy.ops.cli;

import static java.util.Objects.requireNonNull;

import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.store.AtomicFile;
import convoy.ops.cli.cluster.ClusterOptions;
import convoy.ops.cli.cluster.ClusterSession;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code convoy cc}. */
@Command(
        name = "cc",
        description = "Compiles C to a program for a TTA machine.",
        customSynopsis = "convoy cc -a M.adf [-o P.tpef] [OPTION]... FILE...",
        footerHeading = "%nThe options -g, -w, -W..., -f..., -std=..., -x, -include, -isystem and -M... work as in"
                + " Clang, and oacc's own are accepted.%n%nExamples:%n",
        footer = {
            "  convoy cc -a dsp.adf -o fir.tpef fir.c       compile one file",
            "  convoy cc -a dsp.adf *.c --run               compile and simulate",
            "  convoy cc -a dsp.adf -Os -c fir.c            make fir.o, to link later",
            "  convoy cc -a dsp.adf --cluster embedded *.c  compile through Kafka"
        })
public final class CcCommand implements Callable<Integer> {
    private static final Path DEFAULT_OUTPUT = Path.of("a.out");

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private final CompileOptions options = new CompileOptions();

    @Mixin
    private final PartialBuild partialBuild = new PartialBuild();

    @Mixin
    private final RunOptions runOptions = new RunOptions();

    @Mixin
    private final ClusterOptions clusterOptions = new ClusterOptions();

    @Option(
            names = {"-a", "--adf-file"},
            paramLabel = "M.adf",
            description = "The machine to compile for.")
    private @Nullable Path machine;

    @Option(
            names = {"-o", "--output-name"},
            paramLabel = "FILE",
            description = "Where to write (default: a.out).")
    private @Nullable Path output;

    @Option(names = "--map", paramLabel = "FILE", description = "List where each function and variable went.")
    private @Nullable Path map;

    @Option(
            names = "--report",
            paramLabel = "R.json",
            description = "Write counts of partitions, and CPU time by step.")
    private @Nullable Path report;

    @Option(
            names = {"-v", "--verbose"},
            description = "Say how many partitions were compiled.")
    private boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Override
    public Integer call() throws InterruptedException {
        refuseOverwritingInputs();
        runOptions.validate();
        if (partialBuild.isRequested(output)) {
            if (runOptions.isRequested()) {
                throw wrong("--run needs a whole program, which -c, -E and --emit-llvm do not make");
            }
            try (Console console = newConsole()) {
                partialBuild.run(options, machine, output, console);
            }
            return ExitCode.OK;
        }
        if (machine == null) {
            throw wrong("name the machine with -a M.adf, or stop before code generation with -c or --emit-llvm");
        }
        CompileReport timing = new CompileReport();
        Job job;
        JobResult result;
        try (Console console = newConsole();
                Compiler compiler = options.newCompiler();
                ClusterSession cluster = clusterOptions.open(options.cacheDirectory(), options.threadCount())) {
            Request request = options.request(machine, map != null);
            if (report != null) {
                timing.startFrontEnd();
            }
            job = compiler.prepare(request, console::print, console);
            if (report != null) {
                timing.endFrontEnd();
            }
            result = cluster == null ? compiler.run(job, console) : cluster.run(job, console, console::print);
            result.diagnostics().forEach(console::print);
            if (verbose && result.tpef() != null) {
                console.print(CompileReport.summary(result.statistics()));
            }
        }
        byte[] tpef = result.tpef();
        if (tpef == null) {
            return ExitCode.SOFTWARE;
        }
        // The program comes last, so that it is only replaced by a command that succeeds.
        if (map != null) {
            AtomicFile.write(map, result.map().getBytes(StandardCharsets.UTF_8));
        }
        if (report != null) {
            AtomicFile.write(report, timing.json(result.statistics()));
        }
        if (output != null || !runOptions.isRequested()) {
            AtomicFile.write(output != null ? output : DEFAULT_OUTPUT, tpef);
        }
        return runOptions.isRequested() ? runOptions.run(machine, job.machine(), tpef) : ExitCode.OK;
    }

    private void refuseOverwritingInputs() {
        Set<Path> inputs = new HashSet<>();
        Stream.concat(options.sources().files().stream(), Stream.ofNullable(machine))
                .forEach(file -> inputs.add(file.toAbsolutePath().normalize()));
        for (Path written : Arrays.asList(output, map, report)) {
            if (written != null && inputs.contains(written.toAbsolutePath().normalize())) {
                throw wrong(written + " is an input, and would be overwritten");
            }
        }
    }

    private Console newConsole() {
        return new Console(requireNonNull(command).commandLine().getErr());
    }

    private ParameterException wrong(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}
