package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.testing.RandomMachines;
import convoy.common.testing.Slow;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MachineCampaignTest {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));

    @TempDir
    Path work;

    /** The machines take turns, and {@code CodeQualityTest} adds other pairs. */
    static Stream<Arguments> programsAndExamples() throws IOException {
        List<Path> programs = MachineCampaign.programsIn(ROOT.resolve("benchmarks/programs"));
        List<String> machines = List.of("minimal", "dsp", "wide");
        return IntStream.range(0, programs.size())
                .mapToObj(i -> Arguments.of(programs.get(i), machines.get(i % machines.size())));
    }

    @ParameterizedTest
    @MethodSource("programsAndExamples")
    void everyProgramIsRightOnAnExampleMachine(Path program, String machine) throws Exception {
        TargetRunner.Outcome outcome =
                TargetRunner.shared().run(TargetRunner.exampleMachine(machine), List.of(program.toString()));

        assertThat(outcome.fault()).isEmpty();
        assertThat(outcome.output()).isEqualTo(Files.readString(MachineCampaign.expectedOf(program)));
    }

    @Test
    void aSampleOfRandomMachinesWorksAndBrokenOnesAreRefused() throws Exception {
        MachineCampaign campaign = withOneProgramEach();
        campaign.firstSeed = 10;
        campaign.random = 6;

        assertThat(campaign.call()).isZero();
    }

    @Test
    void aSampleOfReshapedMachinesWorksOrIsRefused() throws Exception {
        MachineCampaign campaign = withOneProgramEach();
        campaign.random = 0;
        campaign.broken = 0;
        campaign.firstSeed = 8;
        campaign.reshaped = 7;

        assertThat(campaign.call()).isZero();
    }

    /** A computed jump with few registers; and opposite jumps, past which an operation seems to collide. */
    @ParameterizedTest
    @CsvSource({"179, -Os, vm.c", "117, -O0, springs.c"})
    void aRareCaseWorks(int seed, String level, String name) throws Exception {
        assertRuns(RandomMachines.valid(seed), level, name);
    }

    /** Each seed once gave a machine that passed the check and then failed in the backend. */
    @ParameterizedTest
    @CsvSource({"11, -O3, vm.c", "39, -Os, fir.c", "315, -O0, fir.c"})
    void anAwkwardMachineWorks(int seed, String level, String name) throws Exception {
        assertRuns(MachineVariants.damaged(RandomMachines.valid(seed), seed), level, name);
    }

    @Test
    void resultsThatOvertakeEachOtherAreWrittenBack() throws Exception {
        assertRuns(Reshaping.of(RandomMachines.valid(125), 125), "-O3", "matmul.c");
    }

    private MachineCampaign withOneProgramEach() {
        MachineCampaign campaign = new MachineCampaign();
        campaign.options.work = work;
        campaign.programsEach = 1;
        return campaign;
    }

    private void assertRuns(Machine machine, String level, String name) throws Exception {
        Path adf = Files.write(work.resolve("m.adf"), AdfWriter.write(machine));
        Path program = ROOT.resolve("benchmarks/programs").resolve(name);

        assertThat(TargetRunner.shared().run(adf, List.of(level, program.toString())))
                .isEqualTo(new TargetRunner.Outcome("", Files.readString(MachineCampaign.expectedOf(program))));
    }

    @Test
    @Slow
    void variantsOfTheSharedMachinesWork() throws Exception {
        Path shared = ROOT.resolve("../shared/machines");
        assumeTrue(Files.isDirectory(shared), "the shared machines are not there");
        MachineCampaign campaign = new MachineCampaign();
        try (Stream<Path> files = Files.list(shared)) {
            campaign.options.machines = files.sorted().toList();
        }
        campaign.options.work = work;
        campaign.random = 0;
        campaign.broken = 0;
        campaign.variants = 5;
        campaign.programsEach = 1;

        assertThat(campaign.call()).isZero();
    }
}
