package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.benchmarks.compiler.UpgradeCampaign.Outcome;
import convoy.benchmarks.compiler.UpgradeCampaign.Upgrade;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.RandomMachines;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UpgradeCampaignTest {
    @Test
    void anUpgradeAddsOneOfItsKindAndNothingElse() {
        for (int seed = 0; seed < 10; seed++) {
            Machine machine = RandomMachines.valid(seed);
            for (Upgrade upgrade : Upgrade.values()) {
                Map<Upgrade, Integer> expected = new EnumMap<>(counts(machine));
                expected.merge(upgrade, 1, Integer::sum);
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

    private static Map<Upgrade, Integer> counts(Machine machine) {
        return Map.of(
                Upgrade.BUS,
                machine.buses().size(),
                Upgrade.UNIT,
                machine.functionUnits().size(),
                Upgrade.REGISTER,
                machine.registerFiles().stream().mapToInt(RegisterFile::size).sum());
    }
}
