package convoy.benchmarks.compiler;

import convoy.common.BuildId;
import convoy.common.llvm.LlvmTools;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs GCC's self-checking test programs, as far as the bundled Clang passes them natively at 32 bits. */
@Command(name = "torture", mixinStandardHelpOptions = true, description = "Runs GCC's gcc.c-torture/execute tests.")
public final class TortureCampaign implements Callable<Integer> {
    private static final double REQUIRED_SHARE = 0.98;

    /** Many of the tests predate C99. */
    private static final List<String> LENIENT = List.of(
            "-w",
            "-Wno-implicit-function-declaration",
            "-Wno-implicit-int",
            "-Wno-int-conversion",
            "-Wno-incompatible-function-pointer-types",
            "-Wno-return-mismatch");

    private static final Pattern OPTIONS_LINE = Pattern.compile("dg-(additional-)?options.*");

    /** Of the options that a test asks for, those that change what its source means. */
    private static final Pattern LANGUAGE_OPTION =
            Pattern.compile("-fwrapv|-fgnu89-inline|-fno-strict-(overflow|aliasing)|-fno-builtin[-\\w]*|-std=\\w+");

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--tests", required = true, paramLabel = "DIR", description = "The directory of test programs.")
    Path tests = Path.of("");

    @Option(names = "-O", description = "The optimization level (default: ${DEFAULT-VALUE}).")
    String level = "3";

    @Option(names = "--every", paramLabel = "N", description = "Take a sample: only every Nth test.")
    int every = 1;

    @Option(names = "--only", paramLabel = "REGEX", description = "Take only the tests whose names contain this.")
    Pattern only = Pattern.compile("");

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new TortureCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!NativeBuild.works(options.work(), reference(List.of()), "stdio.h")) {
            System.err.println("torture: cannot build 32-bit programs for this host; install gcc-multilib");
            return 2;
        }
        List<Path> sample = sample();
        boolean enough = true;
        try (TargetRunner runner = options.newRunner()) {
            for (Path machine : options.machines()) {
                Tally tally = new Tally();
                options.forEach(sample, test -> run(test, machine, runner, tally));
                double share = (double) tally.passed() / tally.judged();
                System.out.printf("%s: %.1f%%; %s%n", machine.getFileName(), 100 * share, tally);
                enough &= share >= REQUIRED_SHARE;
            }
        }
        return enough ? 0 : 1;
    }

    private List<Path> sample() throws IOException {
        try (Stream<Path> files = Files.list(tests.toAbsolutePath())) {
            List<Path> all = files.filter(file -> file.toString().endsWith(".c"))
                    .filter(file -> only.matcher(file.getFileName().toString()).find())
                    .sorted()
                    .toList();
            return IntStream.range(0, all.size())
                    .filter(i -> i % every == 0)
                    .mapToObj(all::get)
                    .toList();
        }
    }

    private void run(Path test, Path machine, TargetRunner runner, Tally tally)
            throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(LENIENT);
        flags.add("-O" + level);
        OPTIONS_LINE
                .matcher(Files.readString(test, StandardCharsets.ISO_8859_1))
                .results()
                .flatMap(line -> LANGUAGE_OPTION.matcher(line.group()).results())
                .forEach(option -> flags.add(option.group()));
        if (NativeBuild.output(options.work(), test, reference(flags), Duration.ofSeconds(20))
                .isEmpty()) {
            tally.skip("failing natively");
            return;
        }
        flags.addAll(List.of("--abi=c99", test.toString()));
        tally.add(
                machine,
                flags.subList(LENIENT.size(), flags.size()),
                runner.run(machine, flags).fault());
    }

    private static List<String> reference(List<String> flags) {
        Path clang = LlvmTools.path("clang");
        List<String> command = new ArrayList<>(List.of(
                "env",
                "LD_LIBRARY_PATH=" + clang.getParent(),
                clang.toString(),
                "-resource-dir=" + clang.resolveSibling("lib/clang/" + BuildId.LLVM_VERSION.replaceAll("\\..*", "")),
                "-m32"));
        command.addAll(flags);
        return command;
    }
}
