package convoy.benchmarks.cluster;

import convoy.ops.testing.Node;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts the CPU time of processes from the moment that it is made. */
final class CpuMeter {
    private final List<Node> nodes;
    private final double[] before;

    CpuMeter(List<Node> nodes) {
        this.nodes = List.copyOf(nodes);
        before = nodes.stream().mapToDouble(Node::cpuSeconds).toArray();
    }

    /** Each process's name and its seconds so far. */
    String byProcess() {
        return IntStream.range(0, nodes.size())
                .mapToObj(i -> String.format(
                        Locale.ROOT, "%s %.1f", nodes.get(i), nodes.get(i).cpuSeconds() - before[i]))
                .collect(Collectors.joining(", "));
    }
}
