package convoy.explore.design;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Examples;
import convoy.explore.machine.Operations;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NeighbourhoodTest {
    private static final DesignPoint MULTIPLYING =
            Points.of(Points.DSP, 1000, Map.of("mul", 950, "add", 100, "ld32", 100, "jump", 10));

    @Test
    void everyNeighbourRunsCAndKeepsToTheLimit() {
        Random random = new Random(1);
        int limit = MULTIPLYING.cost().luts() - 300;
        Neighbourhood neighbourhood = new Neighbourhood(random);
        Map<String, Integer> sorts = new HashMap<>();

        List<Sketch> neighbours = Stream.of(
                        UnitMutations.of(MULTIPLYING, MULTIPLYING),
                        TimingMutations.of(MULTIPLYING),
                        TransportMutations.of(MULTIPLYING, random))
                .flatMap(List::stream)
                // A few of each sort, such as "remove" or "give", are enough.
                .filter(mutation ->
                        sorts.merge(mutation.kind() + mutation.description().split(" ", 2)[0], 1, Integer::sum) <= 2)
                .flatMap(mutation -> neighbourhood.make(MULTIPLYING, List.of(mutation), new Goal(limit, null)).stream())
                .map(Neighbourhood.Neighbour::sketch)
                .toList();

        assertThat(neighbours).hasSizeGreaterThan(20).allSatisfy(sketch -> {
            Examples.sound(sketch.machine());
            assertThat(sketch.cost().luts()).isLessThanOrEqualTo(limit);
            assertThat(sketch.operationNames())
                    .contains("stdout")
                    .containsAll(Palette.of(sketch.machine()).essential());
        });
    }

    @Test
    void theBusiestUnitIsTheOneToCopy() {
        assertThat(UnitMutations.of(MULTIPLYING, MULTIPLYING).stream()
                        .max(Comparator.comparingDouble(Mutation::promise))
                        .map(Mutation::description))
                .contains("copy the busy operations of mul");
    }

    @Test
    void unusedOperationsGoUnlessAllProgramsNeedThem() {
        Sketch trimmed = Trimming.withoutUnusedOperations(Points.DSP, MULTIPLYING);

        assertThat(trimmed.operationNames()).contains("mul", "st8", "call").doesNotContain("mac", "abs");
        assertThat(Operations.unitsWith(trimmed.machine(), "shl")).hasSize(1);
    }

    @Test
    void theStepsOfAFusedOperationStayThoughTheyNeverRun() {
        OppReader reader = new OppReader();
        reader.add("square.opp", """
                <osal version="0.1"><operation><name>SQUARE</name><inputs>1</inputs><outputs>1</outputs>
                <in id="1" type="SIntWord"/><out id="2" type="SIntWord"/>
                <trigger-semantics>EXEC_OPERATION(mul, IO(1), IO(1), IO(2));</trigger-semantics>
                </operation></osal>
                """.getBytes(StandardCharsets.UTF_8));
        OperationSet known = reader.operations();
        Sketch fused = new Sketch(Operations.add(Examples.DSP, known, new Operations.Wanted("square")), known);
        DesignPoint point = Points.of(fused, 1000, Map.of("square", 500));

        assertThat(Trimming.withoutUnusedOperations(fused, point).operationNames())
                .contains("mul")
                .doesNotContain("mac");
        assertThat(Mix.of(point).affordable(3000, 0.3).shares()).containsKeys("square", "mul");
        assertThat(Mix.of(point).saving("mul")).isGreaterThan(Mix.of(point).saving("square"));
    }

    @Test
    void idleConnectionsGoFirst() {
        DesignPoint point = Points.of(Points.DSP, 1000, Map.of(), (socket, bus) -> socket.startsWith("mul") ? 0 : 100);
        int limit = point.cost().luts() - 100;

        Sketch trimmed =
                Trimming.toLuts(Points.DSP, Wiring.trafficOf(point), limit).sketch();

        assertThat(trimmed.cost().luts()).isBetween(limit - 50, limit);
        assertThat(Connection.allOf(Examples.DSP))
                .filteredOn(each -> !Connection.allOf(trimmed.machine()).contains(each))
                .allMatch(each -> each.socket().startsWith("mul"));
    }

    @Test
    void trimmingAsFarAsItGoesLeavesAMachineForC() {
        Sketch trimmed =
                Trimming.toLuts(Points.DSP, Wiring.trafficOf(MULTIPLYING), 1).sketch();

        assertThat(Connection.allOf(Examples.sound(trimmed.machine())))
                .hasSizeLessThan(Connection.allOf(Examples.DSP).size() / 2);
    }
}
