package convoy.benchmarks.compiler;

import convoy.common.job.JobResult;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import convoy.ops.testing.TargetRunner.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks that cutting a program into partitions never changes what it prints. */
@Command(
        name = "splitting",
        mixinStandardHelpOptions = true,
        description = "Compares random programs of several files whole and in partitions.")
public final class SplittingCampaign implements Callable<Integer> {
    private static final List<String> LEVELS = List.of("-O3", "-O0", "-O2", "-O1", "-Os");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /** More than a program has definitions, so that everything is parted that may be. */
    private static final int FINEST = 1000;

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--programs", description = "How many, for each target (default: ${DEFAULT-VALUE}).")
    int programs = 100;

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int seed;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new SplittingCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<@Nullable Path> targets = new ArrayList<>(options.machines());
        targets.add(null);
        AtomicInteger failed = new AtomicInteger();
        try (TargetRunner runner = options.newRunner()) {
            for (Path machine : targets) {
                options.forEach(IntStream.range(seed, seed + programs).boxed().toList(), each -> {
                    List<String> faults = faults(runner, machine, options.work(), each);
                    faults.forEach(fault -> System.out.println("FAILED " + fault));
                    failed.addAndGet(faults.isEmpty() ? 0 : 1);
                });
            }
        }
        System.out.println(programs * targets.size() + " programs, " + failed + " failed");
        return failed.get() == 0 ? 0 : 1;
    }

    /** Builds a seed's program whole and at three partition counts. Without a machine, it is built for this computer. */
    static List<String> faults(TargetRunner runner, @Nullable Path machine, Path work, int seed)
            throws IOException, InterruptedException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Path directory = work.resolve("splitting-" + (machine == null ? "native-" : "") + seed);
        List<String> arguments = new ArrayList<>(List.of(LEVELS.get(Math.floorMod(seed, LEVELS.size())), "-w"));
        if (random.nextInt(4) == 0) {
            arguments.add("-g");
        }
        // Comdats and weak definitions last until the cut only if the symbols stay visible.
        if (seed % 2 == 0) {
            arguments.add("--disable-internalize");
        }
        SplittingProgram.write(directory, random, machine != null).forEach(file -> arguments.add(file.toString()));

        Request request =
                TargetRunner.request(machine == null ? TargetRunner.exampleMachine("dsp") : machine, arguments);
        String target = "-a " + machine;
        if (machine == null) {
            var relocation = random.nextBoolean() ? NativeTarget.Relocation.PIE : NativeTarget.Relocation.PIC;
            NativeTarget host = NativeTarget.of(System.getProperty("os.arch")).with(relocation);
            request = request.with(MachineFiles.of(host));
            target = "--target " + host.triple() + " -f" + relocation;
        }
        String command = "convoy cc " + target + " " + String.join(" ", arguments) + " --partitions ";
        Outcome whole = run(runner, request, 1, directory);
        if (!whole.succeeded() || whole.output().isEmpty()) {
            return List.of(command + "1\n    " + whole);
        }
        List<String> faults = new ArrayList<>();
        for (int partitions : List.of(2 + random.nextInt(3), 5 + random.nextInt(20), FINEST)) {
            Outcome split = run(runner, request, partitions, directory);
            if (!split.equals(whole)) {
                List<String> lost = new ArrayList<>(whole.output().lines().toList());
                lost.removeAll(split.output().lines().toList());
                faults.add(command + partitions + "\n    " + split.fault() + " did not print " + lost);
            }
        }
        return faults;
    }

    private static Outcome run(TargetRunner runner, Request program, int partitions, Path directory)
            throws IOException, InterruptedException {
        Request request = program.with(program.linkOptions().withPartitions(partitions));
        if (request.machine().nativeTarget() == null) {
            return runner.run(request);
        }
        JobResult result = runner.compile(request);
        if (!result.succeeded()) {
            return new Outcome(result.diagnostics().toString(), "");
        }
        List<String> link = new ArrayList<>(List.of("g++", "-o", "program"));
        for (byte[] object : result.objects()) {
            link.add(Files.write(directory.resolve(link.size() + ".o"), object).toString());
        }
        if (HostProcess.output(directory, LIMIT, link).isEmpty()) {
            return new Outcome("the objects do not link", "");
        }
        return HostProcess.output(directory, LIMIT, List.of("./program"))
                .map(output -> new Outcome("", output))
                .orElse(new Outcome("the program fails", ""));
    }
}
