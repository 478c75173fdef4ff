package convoy.ops.cli;

import convoy.cluster.kafka.Preloading;
import java.io.IOException;
import java.util.Arrays;

/** The launcher's trial run, whose classes Java records: the given commands, between which stands a
 * semicolon, and then a cluster's client. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws InterruptedException, IOException {
        int status = 0;
        for (int from = 0, to = 0; to <= arguments.length; to++) {
            if (to == arguments.length || arguments[to].equals(";")) {
                status |= Main.runAtStart(Arrays.copyOfRange(arguments, from, to));
                from = to + 1;
            }
        }
        Preloading.rehearse();
        System.exit(status);
    }
}
