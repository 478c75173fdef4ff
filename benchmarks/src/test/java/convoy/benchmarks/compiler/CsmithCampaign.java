package convoy.benchmarks.compiler;

import convoy.common.machine.Machine;
import convoy.common.store.AtomicFile;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares random programs from Csmith with native builds of them. */
@Command(name = "csmith", mixinStandardHelpOptions = true, description = "Compares Csmith programs with native builds.")
public final class CsmithCampaign implements Callable<Integer> {
    private static final String HEADERS = "-I/usr/include/csmith";
    private static final List<String> LEVELS = List.of("-O3", "-O0", "-Os", "-O2", "-O1");
    private static final List<Integer> PARTITIONS = List.of(1, 2, 4);

    /** Most of Csmith's programs end within a millisecond, and the others hardly ever do. */
    private static final Duration NATIVE_LIMIT = Duration.ofMillis(300);

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--programs", description = "How many programs to compare (default: ${DEFAULT-VALUE}).")
    int programs = 1000;

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int firstSeed = 1;

    @Option(names = "--functions", description = "The most functions in a program (default: ${DEFAULT-VALUE}).")
    int functions = 10;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CsmithCampaign()).execute(arguments));
    }

    boolean hasTools() throws IOException, InterruptedException {
        Path work = options.work();
        return HostProcess.output(work, Duration.ofSeconds(30), List.of("csmith", "--version"))
                        .isPresent()
                && NativeBuild.works(work, reference(32), "csmith.h");
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!hasTools()) {
            System.err.println("csmith: install the Debian packages csmith, libcsmith-dev and gcc-multilib");
            return 2;
        }
        Tally tally = new Tally();
        try (TargetRunner runner = options.newRunner()) {
            // Seeds whose programs are of no use are made up for by further ones, within reason.
            for (int seed = firstSeed; tally.judged() < programs && seed < firstSeed + 4 * programs + 20; ) {
                int batch = programs - tally.judged();
                List<Integer> seeds =
                        IntStream.range(seed, seed + batch).boxed().toList();
                options.forEach(seeds, each -> compare(each, runner, tally));
                seed += batch;
            }
        }
        System.out.println(tally);
        return tally.passed() == programs ? 0 : 1;
    }

    private void compare(int seed, TargetRunner runner, Tally tally) throws IOException, InterruptedException {
        List<Path> machines = options.machines();
        Path adf = machines.get(Math.floorMod(seed, machines.size()));
        int round = seed / machines.size();
        Machine machine = Request.readMachine(adf).machine();
        Path source = generate(seed, machine.littleEndian());
        Optional<String> expected =
                NativeBuild.output(options.work(), source, reference(machine.wordBits()), NATIVE_LIMIT);
        if (expected.isEmpty()) {
            tally.skip("endless or misaligned natively");
            return;
        }
        List<String> arguments = List.of(
                "--abi=c99",
                "-w",
                HEADERS,
                LEVELS.get(Math.floorMod(round + seed % machines.size(), LEVELS.size())),
                "--partitions=" + PARTITIONS.get(Math.floorMod(round, PARTITIONS.size())),
                source.toString());
        TargetRunner.Outcome outcome = runner.run(adf, arguments);
        String fault = outcome.succeeded() && !outcome.output().equals(expected.get())
                ? "printed " + outcome.output().strip() + ", not "
                        + expected.get().strip()
                : outcome.fault();
        tally.add(adf, arguments, fault);
    }

    private Path generate(int seed, boolean withUnions) throws IOException, InterruptedException {
        Path work = options.work();
        Path source = work.resolve("csmith-" + seed + "-" + functions + (withUnions ? "-unions.c" : ".c"));
        if (!Files.exists(source)) {
            String unions = withUnions ? "--unions" : "--no-unions";
            List<String> command =
                    List.of("csmith", "--seed", "" + seed, "--max-funcs", "" + functions, "--no-argc", unions);
            String text = HostProcess.output(work, Duration.ofMinutes(2), command)
                    .orElseThrow(() -> new IOException("csmith failed for seed " + seed));
            AtomicFile.write(source, text.getBytes(StandardCharsets.ISO_8859_1));
        }
        return source;
    }

    /** Csmith makes pointers to members of packed structs. Only x86 forgives that, so such programs are made to trap. */
    private static List<String> reference(int wordBits) {
        return List.of(
                "gcc", "-m" + wordBits, "-w", HEADERS, "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error");
    }
}
