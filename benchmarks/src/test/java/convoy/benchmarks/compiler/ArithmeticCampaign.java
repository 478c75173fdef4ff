package convoy.benchmarks.compiler;

import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Compares a machine's integer and floating-point arithmetic with Java's, bit for bit. */
@Command(
        name = "arithmetic",
        mixinStandardHelpOptions = true,
        description = "Compares emulated arithmetic with Java's.")
public final class ArithmeticCampaign implements Callable<Integer> {
    /** Keeps the output of one simulation to some megabytes. */
    private static final int SAMPLES_PER_RUN = 5000;

    @Mixin
    final CampaignOptions options = new CampaignOptions();

    @Option(names = "--inputs", description = "Random inputs for each machine (default: ${DEFAULT-VALUE}).")
    int inputs = 1_000_000;

    @Option(names = "--seed", description = "The first seed (default: ${DEFAULT-VALUE}).")
    int seed = 1;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ArithmeticCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        int operations = Arithmetic.ALL.size();
        int runs = (inputs - 1) / (operations * SAMPLES_PER_RUN) + 1;
        int samples = (inputs - 1) / (operations * runs) + 1;
        boolean agrees = true;
        try (TargetRunner runner = options.newRunner()) {
            for (Path machine : options.machines()) {
                List<String> faults = Collections.synchronizedList(new ArrayList<>());
                options.forEach(
                        IntStream.range(seed, seed + runs).boxed().toList(),
                        each -> faults.addAll(
                                new ArithmeticProgram(samples, each).faults(runner, machine, options.work())));
                faults.stream().limit(20).forEach(System.out::println);
                System.out.printf(
                        "%s: %d operations, edge cases and %d random inputs, %d wrong%n",
                        machine.getFileName(), operations, operations * runs * samples, faults.size());
                agrees &= faults.isEmpty();
            }
        }
        return agrees ? 0 : 1;
    }
}
