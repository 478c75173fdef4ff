package convoy.ops.cli.program;

import convoy.ops.debug.DebugServer;
import java.io.PrintStream;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import picocli.CommandLine.Command;

/** {@code convoy debug}. */
@Command(
        name = "debug",
        mixinStandardHelpOptions = true,
        description = {
            "Lets an editor debug a program in the simulator.",
            "The editor starts this command, and speaks the Debug Adapter Protocol on its standard input and output."
                    + " Its launch configuration names the \"program\" and the \"machine\". See docs/debugging.md."
        })
public final class DebugCommand implements Runnable {
    /** Held here, since the logging system forgets a logger that nothing refers to. */
    private static final Logger PROTOCOL_LOG = Logger.getLogger("org.eclipse.lsp4j");

    @Override
    public void run() {
        PROTOCOL_LOG.setUseParentHandlers(false);
        PROTOCOL_LOG.addHandler(new OneLine());
        PrintStream protocol = System.out;
        // The Java behaviour of a custom operation may print, which would break the protocol's framing.
        System.setOut(System.err);
        try {
            DebugServer.serve(System.in, protocol);
        } finally {
            System.setOut(protocol);
        }
    }

    /** A message that the protocol's library cannot read is the editor's mistake, so it gets no stack trace. */
    private static final class OneLine extends StreamHandler {
        @Override
        public synchronized void publish(LogRecord entry) {
            System.err.println("convoy: warning: "
                    + String.valueOf(entry.getMessage()).lines().findFirst().orElse(""));
        }
    }
}
