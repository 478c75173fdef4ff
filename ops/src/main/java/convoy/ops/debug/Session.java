package convoy.ops.debug;

import convoy.common.job.Diagnostic;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSearchPath;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.SimulationException;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.output.WriterOutputStream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.BreakpointEventArguments;
import org.eclipse.lsp4j.debug.BreakpointEventArgumentsReason;
import org.eclipse.lsp4j.debug.ExitedEventArguments;
import org.eclipse.lsp4j.debug.OutputEventArguments;
import org.eclipse.lsp4j.debug.OutputEventArgumentsCategory;
import org.eclipse.lsp4j.debug.StoppedEventArguments;
import org.eclipse.lsp4j.debug.TerminatedEventArguments;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;

/** One launched program: its simulation on a thread of its own, and the events that it sends to the editor. */
final class Session implements RunControl.Listener {
    /** The protocol wants every program to have a thread. */
    static final int THREAD = 1;

    final ProgramIndex index;
    final SourceFiles sources;
    final RunControl control;

    private final IDebugProtocolClient client;
    private final Launch launch;
    private final Simulator simulator;
    private final Thread thread = new Thread(this::run, "simulation");
    private final OutputStream output = events(OutputEventArgumentsCategory.STDOUT);
    private final OutputStream errors = events(OutputEventArgumentsCategory.STDERR);

    Session(Launch launch, IDebugProtocolClient client) {
        this.launch = launch;
        this.client = client;
        Machine machine = AdfReader.read(launch.machine());
        Program program = TpefReader.read(launch.program(), machine);
        index = new ProgramIndex(machine, program);
        sources = new SourceFiles(index, launch.sourceDirectories());
        control = new RunControl(index, launch.stopOnEntry() && !launch.noDebug() ? entry(index) : null, this);
        simulator = new Simulator(
                        machine, OperationSearchPath.standard(launch.cwd()).loadFor(launch.machine()), program)
                .output(output)
                .errors(errors)
                .host(launch.host());
        if (!launch.noDebug()) {
            simulator.monitor(control);
        }
        thread.setDaemon(true);
    }

    private static StopPoint entry(ProgramIndex index) {
        StopPoint main = StopPoint.atFunction(0, index, "main");
        return main.isPlaced() ? main : StopPoint.atAddress(0, index, 0);
    }

    void start() {
        if (!index.hasDebugInformation() && !launch.noDebug()) {
            note("The program has no debug information. Compile it with -g, and with -O0 to see locals.");
        }
        thread.start();
    }

    /** Ends the simulation, which closes the program's files. */
    void end() {
        control.abandon();
        simulator.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            ExitedEventArguments exited = new ExitedEventArguments();
            exited.setExitCode(simulate());
            client.exited(exited);
        } catch (RunControl.Abandoned e) {
            flush();
        } finally {
            client.terminated(new TerminatedEventArguments());
        }
    }

    private int simulate() {
        try {
            SimulationResult result = simulator.run();
            flush();
            note("The program ended with status " + result.exitStatus() + " after " + result.cycles() + " cycles.");
            return result.exitStatus();
        } catch (RunControl.Abandoned e) {
            throw e;
        } catch (RuntimeException e) {
            flush();
            send(
                    OutputEventArgumentsCategory.STDERR,
                    Diagnostic.of("convoy debug", e).message() + "\n");
            if (e instanceof SimulationException failure && !launch.noDebug()) {
                control.holdAfterError(failure.summary());
            }
            return 1;
        }
    }

    @Override
    public void stopped(Stop stop) {
        flush();
        StoppedEventArguments event = new StoppedEventArguments();
        event.setReason(stop.cause.reason());
        event.setText(stop.cause.text().isEmpty() ? null : stop.cause.text());
        event.setThreadId(THREAD);
        event.setAllThreadsStopped(true);
        event.setHitBreakpointIds(stop.cause.breakpoints().toArray(Integer[]::new));
        client.stopped(event);
    }

    @Override
    public void expired(int id, Watchpoint watchpoint) {
        note("The watchpoint on " + watchpoint.name() + " has ended, since its function has returned.");
        BreakpointEventArguments event = new BreakpointEventArguments();
        event.setReason(BreakpointEventArgumentsReason.REMOVED);
        event.setBreakpoint(new Breakpoint());
        event.getBreakpoint().setId(id);
        client.breakpoint(event);
    }

    @Override
    public void note(String text) {
        send(OutputEventArgumentsCategory.CONSOLE, text + "\n");
    }

    private void send(String category, String text) {
        OutputEventArguments event = new OutputEventArguments();
        event.setCategory(category);
        event.setOutput(text);
        client.output(event);
    }

    private void flush() {
        try {
            output.flush();
            errors.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Decodes UTF-8, also where a character is split between two flushes, and sends the text as events. */
    private OutputStream events(String category) {
        Writer sender = new Writer() {
            @Override
            public void write(char[] text, int start, int length) {
                send(category, new String(text, start, length));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        try {
            return WriterOutputStream.builder()
                    .setWriter(sender)
                    .setCharsetDecoder(StandardCharsets.UTF_8
                            .newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE))
                    .get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
