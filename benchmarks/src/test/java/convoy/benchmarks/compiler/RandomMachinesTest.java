package convoy.benchmarks.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.RandomMachines;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RandomMachinesTest {
    @Test
    void aSeedGivesOneMachineWhichSurvivesItsAdf() {
        Set<Machine> machines = new HashSet<>();
        for (int seed = 0; seed < 40; seed++) {
            Machine machine = RandomMachines.valid(seed);
            assertThat(AdfReader.read("m.adf", AdfWriter.write(machine))).isEqualTo(RandomMachines.valid(seed));
            assertThat(BrokenMachine.of(seed).machine()).as("seed %d", seed).isNotEqualTo(machine);
            machines.add(machine);
        }
        assertThat(machines).hasSize(40);
    }

    @Test
    void variantsChangeWhatTheyName() {
        Machine machine = AdfReader.read(Path.of(System.getProperty("convoy.root"), "examples/machines/dsp.adf"));
        assertThat(MachineVariants.withDelaySlots(machine, 5).controlUnit().delaySlots())
                .isEqualTo(5);
        assertThat(MachineVariants.withRegisters(machine, 300).registerFiles())
                .extracting(RegisterFile::size)
                .containsExactly(300, 2);
        assertThat(MachineVariants.withRandomLatencies(machine, 1, 4)
                        .functionUnits()
                        .get(0)
                        .operations())
                .extracting(operation -> operation.latency(operation.bindings().size()))
                .containsOnly(1, 2, 3, 4);
    }
}
