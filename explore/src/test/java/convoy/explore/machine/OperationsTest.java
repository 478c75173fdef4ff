package convoy.explore.machine;

import static convoy.common.operation.OperationSet.BASE;
import static convoy.explore.machine.Examples.DSP;
import static convoy.explore.machine.Examples.WIDE;
import static convoy.explore.machine.Examples.busesOf;
import static convoy.explore.machine.Examples.sound;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Operations.Wanted;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
    private static UnitOperation operation(Machine machine, String unit, String name) {
        return new MachineIndex(machine).operation(unit, name);
    }

    @ParameterizedTest
    @CsvSource({
        "rotl, alu0, 1", "sxqw, alu1, 1", "mulhisu, mul, 2", "mul, mul_2, 2", "divu, divider, 16", "addf, fpu, 4",
        "gtf, fpu, 1", "sqrtf, fpu, 16", "ald32, lsu, 3", "ast32, lsu, 0", "rtc, io, 1", "bnz, gcu, 0"
    })
    void anOperationGetsTheUnitAndLatencyOfItsKindAndGoesWithoutATrace(String name, String unit, int latency) {
        Machine larger = sound(Operations.add(DSP, BASE, new Wanted(name.toUpperCase(Locale.ROOT))));

        assertThat(Latencies.of(operation(larger, unit, name))).isEqualTo(latency);
        assertThat(Operations.removeFrom(larger, unit, name)).isEqualTo(DSP);
    }

    @Test
    void aDividerIsNotPipelinedAndOneThatTheMachineHasSetsThePace() {
        Machine added = Operations.add(DSP, BASE, new Wanted("div", 10));
        assertThat(operation(added, "divider", "div").resources())
                .containsExactly(new UnitOperation.ResourceUse("divider", 0, 10));

        UnitOperation rem = operation(Operations.add(WIDE, BASE, new Wanted("rem")), "divider", "rem");
        assertThat(Latencies.of(rem)).isEqualTo(8);
        assertThat(rem.resources()).isEqualTo(operation(WIDE, "divider", "div").resources());
    }

    @Test
    void aBranchsTargetGoesToTheProgramCounter() {
        assertThat(operation(Operations.add(DSP, BASE, new Wanted("beq")), "gcu", "beq")
                        .portOf(3))
                .contains("in1t");
    }

    @Test
    void newPortsFollowThoseOfTheUnitOrOfOneLikeIt() {
        Machine edited = sound(Operations.addTo(
                Units.add(WIDE, BASE, "second", List.of(new Wanted("mul"))), BASE, "right_alu", new Wanted("select")));

        assertThat(busesOf(edited, "right_alu", "in3")).isEqualTo(busesOf(WIDE, "right_alu", "in2"));
        for (String port : List.of("in1t", "in2", "out1")) {
            assertThat(busesOf(edited, "second", port)).isEqualTo(busesOf(WIDE, "left_mul", port));
        }
    }

    @Test
    void aGraphTakesTheKindOfItsCostliestStepAndTheLatencyOfItsLongestPath() {
        OperationSet known = new OperationSet(
                List.of(chain("arx", "add", "rotl", "xor"), chain("scale", "add", "mul", "add"), chain("opaque")));

        Machine edited = DSP;
        for (Operation operation : known.custom()) {
            edited = Operations.add(edited, known, new Wanted(operation.name()));
        }

        assertThat(Differences.between(DSP, edited))
                .containsExactly(
                        "added operation alu0.arx: latency 1",
                        "added operation mul.scale: latency 3",
                        "added unit custom: 2 ports",
                        "added operation custom.opaque: latency 1");
    }

    /** Each step takes the one before it and a constant. */
    private static Operation chain(String name, String... operations) {
        List<Dag.Step> steps = new ArrayList<>();
        Dag.Argument last = new Dag.Input(0);
        for (String operation : operations) {
            steps.add(new Dag.Step(operation, List.of(last, new Dag.Literal(3))));
            last = new Dag.Result(steps.size() - 1, 0);
        }
        Operation unary = BASE.find("neg").orElseThrow();
        return new Operation(
                name,
                unary.inputs(),
                unary.outputs(),
                List.of(),
                List.of(),
                steps.isEmpty() ? List.of() : List.of(new Dag(steps, List.of(last))));
    }

    @Test
    void theCountIsThatOfTheUnitsWithTheOperation() {
        assertThat(Operations.unitsWith(sound(Operations.setCount(DSP, BASE, "rotl", 3)), "rotl"))
                .containsExactly("alu0", "alu1", "alu");
        assertThat(Operations.unitsWith(sound(Operations.setCount(DSP, BASE, "shl", 1)), "shl"))
                .containsExactly("alu0");
        assertThat(Operations.setCount(DSP, BASE, "rotl", 0)).isEqualTo(DSP);
    }

    @Test
    void everyBaseOperationThatFitsAWordCanBeAdded() {
        Machine machine = NewMachine.of(NewMachine.Words.LITTLE_ENDIAN_64, 3, 16);
        for (Operation operation : BASE.all()) {
            machine = Operations.setCount(machine, BASE, operation.name(), 1);
        }
        assertThat(Ports.units(sound(machine)))
                .flatMap(FunctionUnit::operations)
                .hasSameSizeAs(BASE.all());
    }
}
