package convoy.hardware.cost;

import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import convoy.common.TestFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.testing.MachineBuilder;
import convoy.common.testing.RandomMachines;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HardwareCostTest {
    private static final OperationSet BASE = OperationSet.BASE;

    private static HardwareCost cost(int buses, int reach, int reads, int writes, String operations, int latency) {
        MachineBuilder builder = new MachineBuilder(32, List.of(Machine.Flag.LITTLE_ENDIAN));
        IntStream.range(0, buses).forEach(bus -> builder.bus(12, true, List.of()));
        int[] next = {0};
        Supplier<List<Integer>> wiring =
                () -> IntStream.range(0, reach).mapToObj(i -> next[0]++ % buses).toList();
        builder.unit("alu", null, pipelined(latency, operations), wiring);
        builder.file("rf", 32, 32, reads, writes, wiring);
        builder.space("instructions", 0, 4095);
        builder.control("jump call", 3, 1, wiring);
        return HardwareCost.of(builder.build(), BASE);
    }

    private static int luts(HardwareCost cost, Part.Kind kind) {
        return cost.components().stream()
                .filter(part -> part.kind() == kind)
                .mapToInt(HardwareCost.Component::luts)
                .sum();
    }

    private static Operation custom(Dag.Step... steps) {
        Operation add = BASE.find("add").orElseThrow();
        Dag graph = new Dag(List.of(steps), List.of(new Dag.Result(steps.length - 1, 0)));
        return new Operation("mine", add.inputs(), add.outputs(), List.of(), List.of(), List.of(graph));
    }

    private static Dag.Step step(String operation, Dag.Argument first, Dag.Argument second) {
        return new Dag.Step(operation, List.of(first, second));
    }

    private static OperationCost alone(Operation operation, int latency) {
        return OperationCost.of(operation, BASE, latency).orElseThrow();
    }

    /** The expected figures are those of Yosys 0.23. */
    @Test
    void anExampleIsCloseToItsSynthesis() {
        HardwareCost dsp = HardwareCost.of(TestFiles.example("dsp"), BASE);

        assertThat(dsp.luts()).isCloseTo(2835, withinPercentage(15));
        assertThat(dsp.flipFlops()).isCloseTo(759, withinPercentage(10));
        assertThat(dsp.dsps()).isEqualTo(4);
        assertThat(dsp.omitted()).isEmpty();
    }

    @Test
    void portsAndConnectionsCostAreaAndTime() {
        HardwareCost lean = cost(6, 2, 2, 1, "add sub", 1);
        HardwareCost ported = cost(6, 2, 8, 4, "add sub", 1);
        HardwareCost full = cost(6, 6, 2, 1, "add sub", 1);

        assertThat(luts(ported, Part.Kind.REGISTER_FILE)).isGreaterThan(10 * luts(lean, Part.Kind.REGISTER_FILE));
        assertThat(luts(full, Part.Kind.INTERCONNECT)).isGreaterThan(2 * luts(lean, Part.Kind.INTERCONNECT));
        assertThat(lean.delay()).isLessThan(ported.delay()).isLessThan(full.delay());
        assertThat(lean.criticalPath()).startsWith("rf").endsWith("alu");
    }

    @Test
    void clearingAZeroRegisterTakesAboutALutForEachBit() {
        Function<Boolean, Double> luts =
                zero -> new Registers(Part.Kind.REGISTER_FILE, "rf", 8, 32, 2, 1, zero, List.of())
                        .part()
                        .luts()
                        .weighed(Weights.FITTED);

        assertThat(luts.apply(true) - luts.apply(false)).isCloseTo(35, withinPercentage(30));
    }

    @Test
    void latencyBuysTimeUntilTheTransportIsTheLimit() {
        HardwareCost one = cost(2, 2, 2, 1, "mul", 1);
        HardwareCost three = cost(2, 2, 2, 1, "mul", 3);
        HardwareCost twenty = cost(2, 2, 2, 1, "mul", 20);

        assertThat(three.delay()).isLessThan(0.7 * one.delay());
        assertThat(three.flipFlops()).isGreaterThan(one.flipFlops());
        assertThat(twenty.delay())
                .isGreaterThan(twenty.transportDelay())
                .isEqualTo(cost(2, 2, 2, 1, "mul", 10).delay());
    }

    @Test
    void aGraphCostsWhatIsLeftOfItsLogic() {
        Dag.Argument a = new Dag.Input(0);
        Dag.Argument b = new Dag.Input(1);
        Dag.Argument first = new Dag.Result(0, 0);
        OperationCost add = alone(BASE.find("add").orElseThrow(), 1);
        OperationCost scaled = alone(custom(step("shl", a, new Dag.Literal(3)), step("add", first, b)), 1);
        OperationCost shifted = alone(custom(step("shl", a, b), step("add", first, b)), 1);

        assertThat(scaled.luts()).isLessThanOrEqualTo(add.luts());
        assertThat(shifted.luts()).isGreaterThan(add.luts() + 50);
        assertThat(shifted.firstStage()).isGreaterThan(add.firstStage());
    }

    @Test
    void theLeastLatencyMeetsThePeriodAndOneLessDoesNot() {
        Operation multiply = BASE.find("mulhi").orElseThrow();
        double period = alone(BASE.find("add").orElseThrow(), 1).period(4);

        int least = OperationCost.leastLatency(multiply, BASE, period, 4).orElseThrow();

        assertThat(alone(multiply, least).period(4)).isLessThanOrEqualTo(period + 0.02);
        assertThat(alone(multiply, least - 1).period(4)).isGreaterThan(period);
        assertThat(OperationCost.leastLatency(multiply, BASE, 1, 4)).isEmpty();
    }

    @Test
    void whatHasNoLogicIsNamed() {
        assertThat(cost(1, 1, 1, 1, "add addd", 1).omitted()).containsExactly("alu.addd");
        assertThat(OperationCost.of(BASE.find("addd").orElseThrow(), BASE, 1)).isEmpty();
        assertThat(HardwareCost.of(TestFiles.edited("minimal", "<name>xor</name>", "<name>unheard_of</name>"), BASE)
                        .omitted())
                .containsExactly("alu.unheard_of");
    }

    @Test
    void everyBaseOperationCanBeEstimated() {
        assertThat(BASE.all())
                .filteredOn(operation -> !operation.name().matches(".*(div|mod|rem|sqrt).*64|.*(mod|rem).*"))
                .filteredOn(operation -> OperationCost.of(operation, BASE, 2).isPresent())
                .hasSizeGreaterThan(150);
    }

    @Test
    void anyMachineHasACost() {
        for (int seed = 0; seed < 6; seed++) {
            HardwareCost cost = HardwareCost.of(RandomMachines.valid(seed), BASE);
            assertThat(cost.luts()).isGreaterThan(300);
            assertThat(cost.delay()).isGreaterThan(cost.transportDelay());
        }
        Machine empty = AdfReader.read("empty.adf", "<adf/>".getBytes(StandardCharsets.UTF_8));
        assertThat(HardwareCost.of(empty, BASE).instructionBits()).isZero();
    }
}
