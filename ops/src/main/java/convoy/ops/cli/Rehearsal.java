package convoy.ops.cli;

import convoy.cluster.kafka.Preloading;
import java.io.IOException;

/** The launcher's trial run, whose classes Java records: the given command, and then a cluster's client. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws InterruptedException, IOException {
        int status = Main.runAtStart(arguments);
        Preloading.rehearse();
        System.exit(status);
    }
}
