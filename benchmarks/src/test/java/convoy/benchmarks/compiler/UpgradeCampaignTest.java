package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.benchmarks.compiler.UpgradeCampaign.Outcome;
import convoy.benchmarks.compiler.UpgradeCampaign.Upgrade;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.RandomMachines;
import java.util.List;
import org.junit.jupiter.api.Test;

class UpgradeCampaignTest {
    @Test
    void anUpgradeAddsOneOfItsKindAndNothingElse() {
        for (int seed = 0; seed < 10; seed++) {
            Machine machine = RandomMachines.valid(seed);
            for (Upgrade upgrade : Upgrade.values()) {
                int[] expected = counts(machine);
                expected[upgrade.ordinal()]++;
                assertThat(counts(upgrade.of(machine, seed, 1))).isEqualTo(expected);
            }
        }
    }

    @Test
    void onlyALossOfOverTwoPercentCounts() {
        List<Outcome> cases =
                List.of(new Outcome(Upgrade.BUS, 0.8), new Outcome(Upgrade.BUS, 1.01), new Outcome(Upgrade.BUS, 1.25));

        assertThat(UpgradeCampaign.summary("A bus", cases))
                .isEqualTo("A bus slows 1 of 3 cases by over 2%, and takes 1.003 of the cycles in the geometric mean");
    }

    private static int[] counts(Machine machine) {
        return new int[] {
            machine.buses().size(),
            machine.functionUnits().size(),
            machine.registerFiles().stream().mapToInt(RegisterFile::size).sum()
        };
    }
}
