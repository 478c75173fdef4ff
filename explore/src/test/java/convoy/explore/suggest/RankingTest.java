package convoy.explore.suggest;

import static convoy.explore.machine.Examples.DSP;
import static convoy.explore.suggest.Graph.input;
import static convoy.explore.suggest.Graph.step;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.measure.DataFlow;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.hardware.cost.HardwareCost;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RankingTest {
    private static final HardwareCost START = HardwareCost.of(DSP, OperationSet.BASE);

    private static DataFlow.Block lookup() {
        Code code = new Code();
        int table = code.input();
        int index = code.step("and", code.step("shru", code.input(), code.number(8)), code.number(255));
        return code.block(code.step("ld32", code.step("add", table, code.step("shl", index, code.number(2)))));
    }

    private static Ranking ranking(Program program, int moreLuts) {
        return new Ranking(DSP, OperationSet.BASE, List.of(program), START.luts() + moreLuts);
    }

    private static Optional<Placement> place(Operation operation) {
        return Placement.find(
                DSP,
                OperationSet.BASE,
                List.of(operation),
                /* hurried= */ false,
                new Placement.Limits(START, Integer.MAX_VALUE, unit -> 0));
    }

    @Test
    void aTableLookupGoesToTheLoadStoreUnitAndIsNotProposedTwice() {
        Ranking ranking = ranking(Code.program("f", lookup()), 500);

        Ranking.Choice choice = ranking.best().orElseThrow();

        assertThat(Formula.of(choice.candidate().operations().get(0))).isEqualTo("ld32(a + ((255 & (b >>> 8)) << 2))");
        assertThat(choice.placement().unit()).isEqualTo("lsu");
        assertThat(choice.placement().latency()).isBetween(2, 3);
        ranking.adopt(choice.placement().machine(), choice.placement().known());
        assertThat(ranking.best()).isEmpty();
    }

    @Test
    void codeOutsideTheMeasuredCyclesCountsForNothing() {
        assertThat(ranking(Code.program("other", lookup()), 500).best()).isEmpty();
    }

    @Test
    void anEmulationRoutineAsksForItsOperationIfThatFits() {
        Program divides = Code.program("__udivsi3");

        assertThat(ranking(divides, 800).best().orElseThrow().candidate().name())
                .isEqualTo("divu");
        assertThat(ranking(divides, 50).best()).isEmpty();
    }

    @Test
    void deepLogicGetsTheLatencyThatKeepsTheClock() {
        Graph deep = input(0);
        for (int i = 0; i < 3; i++) {
            deep = step("shru", step("add", deep, input(1)), input(0));
        }

        Placement placed =
                place(Candidate.fused(deep.canonical(), 32).operations().get(0)).orElseThrow();

        assertThat(placed.latency()).isGreaterThan(1);
        assertThat(placed.cost().delay()).isLessThan(1.015 * START.delay());
    }

    @Test
    void anOperationThatHasNoLogicIsNeverPlaced() {
        Operation opaque = Candidate.fused(step("add", input(0), input(1)), 32)
                .operations()
                .get(0);

        assertThat(place(opaque)).isPresent();
        assertThat(place(new Operation("opaque", opaque.inputs(), opaque.outputs(), List.of(), List.of(), List.of())))
                .isEmpty();
    }
}
