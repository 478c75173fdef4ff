package convoy.explore.suggest;

import static convoy.explore.suggest.Graph.input;
import static convoy.explore.suggest.Graph.literal;
import static convoy.explore.suggest.Graph.step;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.operation.OppWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GraphTest {
    @Test
    void theOrderAndGroupingOfASumDoNotCount() {
        Graph shifted = step("shl", input(5), literal(2));

        assertThat(step("add", step("add", shifted, input(1)), input(9)).canonical())
                .isEqualTo(step("add", shifted, step("add", input(3), input(7))).canonical())
                .isNotEqualTo(
                        step("add", shifted, step("add", input(3), input(5))).canonical());
        assertThat(step("sub", shifted, input(1)).canonical())
                .isNotEqualTo(step("sub", input(1), shifted).canonical());
    }

    @Test
    void norDoTheNumbersOfInputsThatAreReadTwice() {
        Stream<Graph> choices = Stream.of(List.of(0, 1, 2), List.of(2, 1, 0), List.of(1, 2, 0), List.of(0, 2, 1))
                .map(order -> order.stream().map(Graph::input).toList())
                .map(in -> step("xor", step("and", step("xor", in.get(0), in.get(1)), in.get(2)), in.get(1)));

        assertThat(choices.map(Graph::canonical).distinct()).hasSize(1);
    }

    @Test
    void anyGraphHasOneFormHoweverItsInputsAreNumberedAndItsOperandsSwapped() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long shape = random.nextLong();
            List<Integer> numbers = new ArrayList<>(List.of(0, 1, 2, 3));
            Graph plain = drawn(4, new Random(shape), numbers, () -> false);
            Collections.shuffle(numbers, random);

            assertThat(drawn(4, new Random(shape), numbers, random::nextBoolean).canonical())
                    .isEqualTo(plain.canonical());
        }
    }

    private static Graph drawn(int depth, Random shape, List<Integer> numbers, BooleanSupplier swaps) {
        if (depth == 0 || shape.nextInt(4) == 0) {
            return input(numbers.get(shape.nextInt(numbers.size())));
        }
        String operation = List.of("add", "xor", "mul", "sub").get(shape.nextInt(4));
        Graph left = drawn(depth - 1, shape, numbers, swaps);
        Graph right = drawn(depth - 1, shape, numbers, swaps);
        return !operation.equals("sub") && swaps.getAsBoolean()
                ? step(operation, right, left)
                : step(operation, left, right);
    }

    @Test
    void aGraphComesBackFromItsFileAsItWas() {
        Graph index = step("and", input(0), literal(-256));
        Graph graph = step("st8", step("add", index, input(1)), step("shru", index, literal(8)))
                .canonical();
        Operation written = Candidate.fused(graph, 32).operations().get(0);

        Operation read = new OppReader()
                .add("new.opp", OppWriter.write(new OperationSet(List.of(written))))
                .operations()
                .custom()
                .get(0);

        assertThat(read).isEqualTo(written);
        assertThat(read.properties()).containsExactly(Operation.Property.WRITES_MEMORY);
        assertThat(read.semantics().get(0).steps()).hasSize(4);
        assertThat(Graph.of(read.semantics().get(0))).isEqualTo(graph);
        assertThat(Formula.of(read)).isEqualTo("t1 = b & 0xffffff00; st8(a + t1, t1 >>> 8)");
    }
}
