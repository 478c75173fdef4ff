package convoy.ops.cli.program;

import convoy.ops.debug.DebugAdapter;
import java.io.PrintStream;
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
    @Override
    public void run() {
        PrintStream protocol = System.out;
        // The Java behaviour of a custom operation may print, which would break the protocol's framing.
        System.setOut(System.err);
        try {
            DebugAdapter.serve(System.in, protocol);
        } finally {
            System.setOut(protocol);
        }
    }
}
