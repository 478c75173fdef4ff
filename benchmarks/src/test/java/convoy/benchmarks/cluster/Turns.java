package convoy.benchmarks.cluster;

import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import java.util.List;

/**
 * Lets two sets of processes take turns at the cores. Neither then takes time from the other, as on hosts of their own,
 * and both run at half their speed. Each process must lead a group, as {@code setsid} arranges, so that its children
 * pause with it.
 */
final class Turns implements AutoCloseable {
    /** A turn is short beside a task, and long beside the signals. Standard input stays silent, so reading it is a sleep. */
    private static final String SCRIPT = """
            trap 'kill -CONT -- $1 $2; exit' TERM
            while true; do
                kill -STOP -- $2; kill -CONT -- $1; read -rt 0.02
                kill -STOP -- $1; kill -CONT -- $2; read -rt 0.02
            done 2>/dev/null
            """;

    private final Node referee;

    Turns(Lab lab, List<Node> first, List<Node> second) {
        referee = lab.start("turns", "bash", "-c", SCRIPT, "turns", groups(first), groups(second));
    }

    private static String groups(List<Node> leaders) {
        return String.join(" ", leaders.stream().map(node -> "-" + node.pid()).toList());
    }

    @Override
    @SuppressWarnings("try") // A campaign that is interrupted ends anyway.
    public void close() throws InterruptedException {
        referee.signal("TERM");
        referee.awaitExit();
    }
}
