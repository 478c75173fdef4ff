package convoy.explore.suggest;

import static convoy.explore.suggest.Graph.literal;
import static convoy.explore.suggest.Graph.step;

import convoy.common.operation.OperationSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The graphs that the compiler fuses into base operations. */
final class Idioms {
    private static final Graph A = Graph.input(0);
    private static final Graph B = Graph.input(1);
    private static final Graph C = Graph.input(2);

    private Idioms() {}

    /** Each graph with its operation's name. */
    static Map<Graph, String> of(int wordBits) {
        String size = wordBits == Long.SIZE ? "64" : "";
        Graph sum = step("add" + size, A, B);
        Graph inverse = step("xor" + size, B, literal(-1));
        Map<String, Graph> graphs = new LinkedHashMap<>();
        graphs.put("mac" + size, step("add" + size, A, step("mul" + size, B, C)));
        graphs.put("neg" + size, step("sub" + size, literal(0), A));
        graphs.put("not" + size, inverse);
        graphs.put("andn" + size, step("and" + size, A, inverse));
        graphs.put(size.isEmpty() ? "truncwh" : "zxw64", step("and" + size, A, literal((1L << (wordBits / 2)) - 1)));
        for (int scale = 1; scale <= 3; scale++) {
            graphs.put("shl" + scale + "add" + size, step("add" + size, step("shl" + size, A, literal(scale)), B));
        }
        for (List<String> pair : List.of(List.of("ne", "eq"), List.of("le", "gt"), List.of("leu", "gtu"))) {
            graphs.put(pair.get(0) + size, step("xor" + size, step(pair.get(1) + size, A, B), literal(1)));
        }
        for (String load : List.of("ld32", "ld16", "ldu16", "ld8", "ldu8")) {
            graphs.put("a" + load, step(load, sum));
        }
        for (String store : List.of("st32", "st16", "st8")) {
            graphs.put("a" + store, step(store, sum, C));
        }
        Map<Graph, String> names = new LinkedHashMap<>();
        graphs.forEach((name, graph) -> {
            if (OperationSet.BASE.find(name).isPresent()) {
                names.put(graph.canonical(), name);
            }
        });
        return names;
    }
}
