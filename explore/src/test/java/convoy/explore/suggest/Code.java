package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.common.measure.DataFlow.Kind;
import convoy.common.sim.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Builds a block by hand. Each method returns its node's position. */
final class Code {
    private static final int RUNS = 1000;

    private final List<DataFlow.Node> nodes = new ArrayList<>();
    private final List<Integer> uses = new ArrayList<>();

    int input() {
        return add(Kind.OUTSIDE, "", 0);
    }

    int number(long value) {
        return add(Kind.NUMBER, "", value);
    }

    int step(String operation, Integer... inputs) {
        Kind kind = operation.startsWith("ld") ? Kind.LOAD : operation.startsWith("st") ? Kind.STORE : Kind.ARITHMETIC;
        return add(kind, operation, 0, inputs);
    }

    private int add(Kind kind, String operation, long number, Integer... inputs) {
        Collections.addAll(uses, inputs);
        nodes.add(new DataFlow.Node(kind, operation, number, List.of(inputs), DataFlow.NONE, 0, DataFlow.NONE));
        return nodes.size() - 1;
    }

    /** Other blocks use the results. */
    DataFlow.Block block(Integer... results) {
        Collections.addAll(uses, results);
        List<DataFlow.Node> counted = IntStream.range(0, nodes.size())
                .mapToObj(i -> new DataFlow.Node(
                        nodes.get(i).kind(),
                        nodes.get(i).operation(),
                        nodes.get(i).number(),
                        nodes.get(i).inputs(),
                        DataFlow.NONE,
                        Collections.frequency(uses, i),
                        DataFlow.NONE))
                .toList();
        return new DataFlow.Block("f.in.file", RUNS, counted, false, DataFlow.NONE);
    }

    /** A run that spends all its cycles in one procedure. */
    static Program program(String procedure, DataFlow.Block... blocks) {
        List<Profile.Count> procedures = List.of(new Profile.Count(procedure, 10 * RUNS));
        return new Program(
                new DataFlow(List.of(blocks), List.of()),
                new Profile(10 * RUNS, procedures, List.of(), List.of(), List.of(), List.of(), List.of()));
    }
}
