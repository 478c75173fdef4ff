package convoy.benchmarks.cluster;

import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Imitates several hosts, each as many times slower as there are hosts: their processes take turns at all cores. Each
 * process must lead a group, as {@code setsid} arranges, so that its children pause with it.
 */
final class Turns implements AutoCloseable {
    /** A turn is short beside a task, and long beside the signals. Standard input stays silent, so reading it is a sleep. */
    private static final String SCRIPT = """
            trap 'kill -CONT -- $*; exit' TERM
            kill -STOP -- $*
            while true; do
                for host; do kill -CONT -- $host; read -rt 0.02; kill -STOP -- $host; done
            done 2>/dev/null
            """;

    private final Node referee;

    /** A host without processes has its turn too. */
    Turns(Lab lab, List<List<Node>> hosts) {
        referee = lab.start(
                "turns",
                "bash",
                "-c",
                SCRIPT,
                "turns",
                hosts.stream().map(Turns::groups).toList());
    }

    private static String groups(List<Node> leaders) {
        return leaders.stream().map(node -> "-" + node.pid()).collect(Collectors.joining(" "));
    }

    @Override
    @SuppressWarnings("try") // A campaign that is interrupted ends anyway.
    public void close() throws InterruptedException {
        referee.signal("TERM");
        referee.awaitExit();
    }
}
