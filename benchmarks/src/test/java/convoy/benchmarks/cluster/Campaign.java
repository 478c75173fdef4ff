package convoy.benchmarks.cluster;

import convoy.cluster.ServiceThreads;
import convoy.ops.client.Submission;
import convoy.ops.testing.Lab;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** One claim about the cluster, checked with real processes. It prints its figures, and exits with 1 if they fall short. */
abstract class Campaign implements Callable<Integer> {
    static final Submission SUBMISSION = Submission.named("campaign");

    @Option(
            names = "-a",
            paramLabel = "M.adf",
            description = "The machine for real compiles (default: the dsp example).")
    Path machine = Lab.MACHINE;

    @Option(names = "--time-limit", paramLabel = "MINUTES", description = "Give up after this long (default: 30).")
    long minutes = 30;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    abstract void run(Lab lab) throws Exception;

    @Override
    public Integer call() throws Exception {
        Path directory = Files.createTempDirectory("convoy-campaign");
        say(
                "%d cores, load average %.1f; logs are in %s",
                Runtime.getRuntime().availableProcessors(),
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                directory);
        ServiceThreads.start("time-limit", () -> {
            Thread.sleep(Duration.ofMinutes(minutes).toMillis());
            say("FAILED: not finished after %d minutes", minutes);
            System.exit(1);
        });
        try (Lab lab = new Lab(directory)) {
            run(lab);
        } catch (AssertionError e) {
            say("FAILED: %s", e.getMessage());
            return 1;
        }
        Lab.run("rm", "-rf", directory.toString());
        say("passed, so the logs were deleted");
        return 0;
    }

    Workloads workloads(Lab lab) {
        return lab.own(new Workloads(lab, machine));
    }

    static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
