package convoy.benchmarks.costs;

import convoy.benchmarks.costs.CostMachines.Subject;
import convoy.benchmarks.costs.Fit.Sample;
import convoy.common.machine.AdfReader;
import convoy.hardware.cost.HardwareCost;
import convoy.hardware.cost.Structure;
import convoy.hardware.cost.Weights;
import convoy.hardware.rtl.Core;
import convoy.ops.compile.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Fits the cost model to Yosys on some machines, and measures it on others. */
@Command(
        name = "costs",
        mixinStandardHelpOptions = true,
        description =
                "Compares the cost model with Yosys on machines that its fit never saw. Exits with 1 if LUTs are"
                        + " off by over 10%% at the median or 15%% for one in ten, or the delays' rank correlation is below 0.85.")
public final class CostCampaign implements Callable<Integer> {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root", "."));
    private static final String WEIGHTS = "hardware/src/main/resources/convoy/hardware/cost/weights.properties";
    private static final int FITTED_SEEDS = 16;
    private static final int FIRST_UNSEEN_SEED = 1000;

    @Option(names = "--fit", description = "First fits the model again, and rewrites " + WEIGHTS + ".")
    private boolean fit;

    @Option(names = "--random", description = "How many random machines to compare on (default: ${DEFAULT-VALUE}).")
    private int random = 12;

    @Option(names = "--cache", description = "Where Yosys's results are kept (default: ${DEFAULT-VALUE}).")
    private Path cache = ROOT.resolve("benchmarks/target/synthesis");

    @Parameters(paramLabel = "M.adf", description = "More machines to compare on.")
    private List<Path> files = new ArrayList<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CostCampaign()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Weights weights = fit ? fitted() : Weights.FITTED;
        List<Subject> unseen = new ArrayList<>();
        files.forEach(file -> unseen.add(
                new Subject(String.valueOf(file.getFileName()), AdfReader.read(file), Request.userOperations())));
        IntStream.range(0, random).forEach(i -> unseen.add(CostMachines.of(FIRST_UNSEEN_SEED + i)));
        List<HardwareCost> costs = new ArrayList<>();
        List<Synthesis> truths = new ArrayList<>();
        System.out.println("buses  estimated/Yosys: LUTs, flip-flops, DSPs, ns");
        for (Subject subject : unseen) {
            Sample sample = sample(subject);
            HardwareCost cost = HardwareCost.of(sample.structure(), weights);
            Synthesis.Cells cells = sample.synthesis().total();
            System.out.printf(
                    Locale.ROOT,
                    "%5d %6d/%-6d %5d/%-5d %3d/%-3d %6.2f/%-6.2f %s%n",
                    subject.machine().buses().size(),
                    cost.luts(),
                    cells.luts(),
                    cost.flipFlops(),
                    cells.flipFlops(),
                    cost.dsps(),
                    cells.dsps(),
                    cost.delay(),
                    sample.synthesis().delay(),
                    subject.name());
            costs.add(cost);
            truths.add(sample.synthesis());
        }
        return costs.size() < 2 || summarize(costs, truths) ? 0 : 1;
    }

    private Weights fitted() throws IOException, InterruptedException {
        List<Sample> samples = new ArrayList<>();
        for (int seed = 0; seed < FITTED_SEEDS; seed++) {
            samples.add(sample(CostMachines.of(seed)));
            System.err.println("synthesized " + samples.size() + " of " + FITTED_SEEDS + " machines for the fit");
        }
        Weights weights = Fit.of(samples);
        StringBuilder text = new StringBuilder("# Written by benchmarks/costs --fit.\n");
        weights.values().forEach((term, weight) -> text.append(String.format(Locale.ROOT, "%s=%.4f\n", term, weight)));
        Files.writeString(ROOT.resolve(WEIGHTS), text);
        return weights;
    }

    private Sample sample(Subject subject) throws IOException, InterruptedException {
        return new Sample(
                subject.name(),
                Structure.of(subject.machine(), subject.operations()),
                Synthesis.of(Core.of(subject.machine(), subject.operations()), cache));
    }

    /** Returns whether the targets are met. */
    private static boolean summarize(List<HardwareCost> costs, List<Synthesis> truths) {
        double[] delays = costs.stream().mapToDouble(HardwareCost::delay).toArray();
        double[] trueDelays = truths.stream().mapToDouble(Synthesis::delay).toArray();
        double[] luts = errors(
                "LUTs",
                costs.stream().mapToDouble(HardwareCost::luts).toArray(),
                truths.stream().mapToDouble(each -> each.total().luts()).toArray());
        errors(
                "flip-flops",
                costs.stream().mapToDouble(HardwareCost::flipFlops).toArray(),
                truths.stream().mapToDouble(each -> each.total().flipFlops()).toArray());
        errors("delay", delays, trueDelays);
        double correlation = Statistics.rankCorrelation(delays, trueDelays);
        System.out.printf(
                Locale.ROOT, "rank correlation of the delays of %d machines: %.2f%n", costs.size(), correlation);
        return Statistics.quantile(luts, 0.5) <= 10 && Statistics.quantile(luts, 0.9) <= 15 && correlation >= 0.85;
    }

    private static double[] errors(String what, double[] estimated, double[] measured) {
        double[] percent = new double[estimated.length];
        Arrays.setAll(percent, i -> 100 * Math.abs(estimated[i] / measured[i] - 1));
        System.out.printf(
                Locale.ROOT,
                "%s: off by %.1f%% at the median, %.1f%% for nine in ten, %.1f%% at worst%n",
                what,
                Statistics.quantile(percent, 0.5),
                Statistics.quantile(percent, 0.9),
                Statistics.quantile(percent, 1));
        return percent;
    }
}
