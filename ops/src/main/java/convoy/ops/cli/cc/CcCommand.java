package convoy.ops.cli.cc;

import static java.util.Objects.requireNonNull;

import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.store.AtomicFile;
import convoy.ops.cli.cluster.ClusterOptions;
import convoy.ops.cli.cluster.ClusterSession;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Overwriting;
import convoy.ops.cli.options.CompileOptions;
import convoy.ops.cli.options.CompilerDialect;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.cli.options.ProfileOptions;
import convoy.ops.cli.options.TargetOptions;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Outputs;
import convoy.ops.compile.Request;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code convoy cc}. */
@Command(
        name = "cc",
        description = "Compiles C to a program for a TTA machine, or to native objects.",
        customSynopsis = {
            "convoy cc -a M.adf [-o P.tpef] [OPTION]... FILE... [--run -- ARG...]",
            "   or: convoy cc --target TRIPLE [-o FILE.o|DIR/] [OPTION]... FILE..."
        },
        footerHeading =
                "%nThe options -g, -w, -W..., -f..., -Rpass..., -std=..., -x, -include, -isystem and -M... work as in"
                        + " Clang, and oacc's own are accepted.%n%nExamples:%n",
        footer = {
            "  convoy cc -a dsp.adf -o fir.tpef fir.c       compile one file",
            "  convoy cc -a dsp.adf *.c --run               compile and simulate",
            "  convoy cc -a dsp.adf -Os -c fir.c            make fir.o, to link later",
            "  convoy cc -a dsp.adf --cluster embedded *.c  compile through Kafka",
            "  convoy cc --target x86_64 *.c -o all.o       make a native object"
        })
public final class CcCommand extends CommandPart implements Callable<Integer> {

    @Mixin
    private final CompileOptions options = new CompileOptions();

    @Mixin
    private final PartialBuild partialBuild = new PartialBuild();

    @Mixin
    private final RunOptions runOptions = new RunOptions();

    @Mixin
    private final ProfileOptions profile = new ProfileOptions();

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final ClusterOptions clusterOptions = new ClusterOptions();

    @Mixin
    private final TargetOptions target = new TargetOptions();

    @Option(
            names = {"-o", "--output-name"},
            paramLabel = "FILE",
            description = "Where to write (default: a.out, or a.o). DIR/ takes a native object for each partition.")
    private @Nullable String outputName;

    @Option(names = "--save-temps", description = "Keep each partition's IR in OUTPUT.temps, or with =DIR there.")
    private boolean saveTemporaries;

    @Option(names = CompilerDialect.TEMPORARIES, hidden = true)
    private @Nullable Path temporaries;

    @Option(
            names = "--dump",
            paramLabel = "DIR",
            description = "Write each function after each pass of the backend, and the passes' times.")
    private @Nullable Path dump;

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
        Path output = outputName == null ? null : Path.of(outputName);
        refuseOverwritingInputs(output);
        runOptions.validate();
        target.validate(options);
        profile.validate(target);
        input.validate(
                runOptions.usesOwnSimulator() || profile.trains(), "--run in Convoy's own simulator, or with --pgo");
        if (dump != null && (target.isNative() || partialBuild.isRequested(output))) {
            throw wrong(
                    "--dump shows the TTA backend, which --target, -c, -E and --emit-llvm do not run; see --save-temps");
        }
        if (partialBuild.isRequested(output)) {
            if (runOptions.isRequested()) {
                throw wrong("--run needs a whole program, which -c, -E and --emit-llvm do not make");
            }
            if (profile.trains()) {
                throw wrong(
                        "--pgo needs a whole program, which -c, -E and --emit-llvm do not make; give it to the link");
            }
            try (Console console = newConsole()) {
                partialBuild.run(options, target, output, console);
            }
            return ExitCode.OK;
        }
        if (!target.isGiven()) {
            throw wrong(
                    "name the machine with -a M.adf or a native target with --target, or stop before code generation with -c or --emit-llvm");
        }
        return build(outputName != null ? outputName : target.isNative() ? "a.o" : "a.out");
    }

    private int build(String destination) throws InterruptedException {
        CompileReport timing = new CompileReport();
        Job job;
        JobResult result;
        try (Console console = newConsole();
                Compiler compiler = options.newCompiler();
                ClusterSession cluster = clusterOptions.open(options.cacheDirectory(), options.threadCount())) {
            Request request = options.request(target.read(), map != null);
            request = request.with(request.linkOptions()
                    .withTemporaries(saveTemporaries || temporaries != null)
                    .withCriticalPath(report != null));
            if (report != null) {
                timing.startFrontEnd();
            }
            job = compiler.prepare(request, console::print, console);
            if (report != null) {
                timing.endFrontEnd();
            }
            job = profile.apply(
                    job,
                    training -> cluster == null
                            ? compiler.run(training, console)
                            : cluster.runQuietly(training, console, console::print),
                    input,
                    console::print);
            if (dump != null) {
                if (cluster != null) {
                    console.print(new Diagnostic(
                            Diagnostic.Severity.NOTE, "--dump compiles in this process, not on the cluster"));
                }
                result = compiler.runAndDump(job, console, dump);
            } else {
                result = cluster == null ? compiler.run(job, console) : cluster.run(job, console, console::print);
            }
            result.diagnostics().forEach(console::print);
            if (verbose && result.succeeded()) {
                console.print(CompileReport.summary(result.statistics()));
            }
        }
        if (!result.temporaries().isEmpty()) {
            Outputs.writeTemporaries(
                    result, temporaries != null ? temporaries : Path.of(Path.of(destination) + ".temps"));
        }
        if (!result.succeeded()) {
            return ExitCode.SOFTWARE;
        }
        // The program comes last, so that it is only replaced by a command that succeeds.
        if (map != null) {
            AtomicFile.write(map, result.map().getBytes(StandardCharsets.UTF_8));
        }
        if (report != null) {
            AtomicFile.write(report, timing.json(result.statistics()));
        }
        if (outputName != null || !runOptions.isRequested()) {
            Outputs.write(result, destination);
        }
        return runOptions.isRequested()
                ? runOptions.run(
                        requireNonNull(target.adf()),
                        job.machine(),
                        result.program(),
                        input,
                        job.linkOptions().measure())
                : ExitCode.OK;
    }

    private void refuseOverwritingInputs(@Nullable Path output) {
        for (Path written : Arrays.asList(output, map, report)) {
            if (written != null) {
                Overwriting.refuse(
                        command(),
                        Stream.of(options.inputs(), profile.inputs(), input.inputs(), Stream.ofNullable(target.adf()))
                                .flatMap(files -> files),
                        written);
            }
        }
    }
}
