package convoy.ops.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.debug.DebugServer;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.ConfigurationDoneArguments;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.DataBreakpoint;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DisconnectArguments;
import org.eclipse.lsp4j.debug.EvaluateArguments;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.ExitedEventArguments;
import org.eclipse.lsp4j.debug.InitializeRequestArguments;
import org.eclipse.lsp4j.debug.OutputEventArguments;
import org.eclipse.lsp4j.debug.ScopesArguments;
import org.eclipse.lsp4j.debug.SetBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetDataBreakpointsArguments;
import org.eclipse.lsp4j.debug.Source;
import org.eclipse.lsp4j.debug.SourceBreakpoint;
import org.eclipse.lsp4j.debug.StackFrame;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StoppedEventArguments;
import org.eclipse.lsp4j.debug.TerminatedEventArguments;
import org.eclipse.lsp4j.debug.Variable;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.launch.DSPLauncher;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.debug.services.IDebugProtocolServer;
import org.eclipse.lsp4j.jsonrpc.Launcher;

/** Plays an editor that talks to the debug adapter through pipes. */
final class Editor implements IDebugProtocolClient, AutoCloseable {
    static final String ENDED = "ended";
    private static final int PATIENCE_SECONDS = 120;

    final IDebugProtocolServer adapter;
    final StringWriter output = new StringWriter();
    final StringWriter errors = new StringWriter();
    volatile int exitCode = -1;

    private final BlockingQueue<String> stops = new LinkedBlockingQueue<>();
    private final Pipe requests = Pipe.open();
    private final Pipe answers = Pipe.open();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Editor() throws IOException {
        threads.execute(() -> DebugServer.serve(
                Channels.newInputStream(requests.source()), Channels.newOutputStream(answers.sink())));
        Launcher<IDebugProtocolServer> launcher = DSPLauncher.createClientLauncher(
                this,
                Channels.newInputStream(answers.source()),
                Channels.newOutputStream(requests.sink()),
                threads,
                null);
        var unused = launcher.startListening();
        adapter = launcher.getRemoteProxy();
        InitializeRequestArguments hello = new InitializeRequestArguments();
        hello.setAdapterID("convoy");
        adapter.initialize(hello).join();
    }

    /** Runs the program up to the start of {@code main}. */
    Editor launch(Path program, Path machine, Map<String, Object> more) throws InterruptedException {
        Map<String, Object> configuration = new HashMap<>(more);
        configuration.putAll(Map.of("program", program.toString(), "machine", machine.toString(), "stopOnEntry", true));
        adapter.launch(configuration).join();
        assertThat(after(adapter.configurationDone(new ConfigurationDoneArguments())))
                .isEqualTo("entry");
        return this;
    }

    @Override
    public void stopped(StoppedEventArguments event) {
        stops.add(event.getReason());
    }

    @Override
    public void terminated(TerminatedEventArguments event) {
        stops.add(ENDED);
    }

    @Override
    public void exited(ExitedEventArguments event) {
        exitCode = event.getExitCode();
    }

    @Override
    public void output(OutputEventArguments event) {
        if (!event.getCategory().equals("console")) {
            (event.getCategory().equals("stdout") ? output : errors).write(event.getOutput());
        }
    }

    /** The reason for the stop that follows a request. */
    String after(CompletableFuture<?> request) throws InterruptedException {
        request.join();
        return requireNonNull(stops.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "the program does not stop");
    }

    String resume() throws InterruptedException {
        return after(adapter.continue_(new ContinueArguments()));
    }

    /** The number of the line that ends with a comment. */
    static int lineOf(Path source, String comment) throws IOException {
        List<String> lines = Files.readAllLines(source);
        return 1
                + IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).endsWith("// " + comment))
                        .findFirst()
                        .orElseThrow();
    }

    List<Breakpoint> breakAt(Path file, int... lines) {
        return breakIf("", file, lines);
    }

    List<Breakpoint> breakIf(String condition, Path file, int... lines) {
        SetBreakpointsArguments request = new SetBreakpointsArguments();
        request.setSource(new Source());
        request.getSource().setPath(file.toString());
        request.setBreakpoints(IntStream.of(lines)
                .mapToObj(line -> {
                    SourceBreakpoint breakpoint = new SourceBreakpoint();
                    breakpoint.setLine(line);
                    breakpoint.setCondition(condition);
                    return breakpoint;
                })
                .toArray(SourceBreakpoint[]::new));
        return List.of(adapter.setBreakpoints(request).join().getBreakpoints());
    }

    void runTo(Path source, String comment) throws IOException, InterruptedException {
        int line = lineOf(source, comment);
        breakAt(source, line);
        assertThat(resume()).isEqualTo("breakpoint");
        assertThat(frames().get(0).getLine()).isEqualTo(line);
    }

    List<StackFrame> frames() {
        return List.of(adapter.stackTrace(new StackTraceArguments()).join().getStackFrames());
    }

    /** Such as {@code main:12}. */
    String place() {
        StackFrame top = frames().get(0);
        return top.getName() + ":" + top.getLine();
    }

    EvaluateResponse evaluate(int frame, String expression) {
        EvaluateArguments request = new EvaluateArguments();
        request.setExpression(expression);
        request.setFrameId(frames().get(frame).getId());
        return adapter.evaluate(request).join();
    }

    String value(String expression) {
        return evaluate(0, expression).getResult();
    }

    List<Variable> children(int reference) {
        VariablesArguments request = new VariablesArguments();
        request.setVariablesReference(reference);
        return List.of(adapter.variables(request).join().getVariables());
    }

    /** Each variable of a scope of the innermost frame, by name. */
    Map<String, Variable> scope(String name) {
        ScopesArguments request = new ScopesArguments();
        request.setFrameId(frames().get(0).getId());
        Map<String, Variable> variables = new LinkedHashMap<>();
        Stream.of(adapter.scopes(request).join().getScopes())
                .filter(scope -> scope.getName().equals(name))
                .flatMap(scope -> children(scope.getVariablesReference()).stream())
                .forEach(variable -> variables.put(variable.getName(), variable));
        return variables;
    }

    void watch(String... expressions) {
        SetDataBreakpointsArguments request = new SetDataBreakpointsArguments();
        request.setBreakpoints(Stream.of(expressions)
                .map(expression -> {
                    DataBreakpointInfoArguments question = new DataBreakpointInfoArguments();
                    question.setName(expression);
                    DataBreakpoint breakpoint = new DataBreakpoint();
                    breakpoint.setDataId(
                            adapter.dataBreakpointInfo(question).join().getDataId());
                    return breakpoint;
                })
                .toArray(DataBreakpoint[]::new));
        assertThat(adapter.setDataBreakpoints(request).join().getBreakpoints()).allMatch(Breakpoint::isVerified);
    }

    @Override
    public void close() throws IOException {
        adapter.disconnect(new DisconnectArguments()).join();
        requests.sink().close();
        answers.sink().close();
        threads.shutdown();
    }
}
