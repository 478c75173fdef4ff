package convoy.ops.debug;

import static convoy.ops.debug.Requests.arguments;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import convoy.common.ConvoyException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.BreakpointEventArguments;
import org.eclipse.lsp4j.debug.BreakpointEventArgumentsReason;
import org.eclipse.lsp4j.debug.Capabilities;
import org.eclipse.lsp4j.debug.ConfigurationDoneArguments;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.ContinueResponse;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DataBreakpointInfoResponse;
import org.eclipse.lsp4j.debug.DisassembleArguments;
import org.eclipse.lsp4j.debug.DisassembleResponse;
import org.eclipse.lsp4j.debug.DisconnectArguments;
import org.eclipse.lsp4j.debug.EvaluateArguments;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.ExceptionInfoArguments;
import org.eclipse.lsp4j.debug.ExceptionInfoResponse;
import org.eclipse.lsp4j.debug.InitializeRequestArguments;
import org.eclipse.lsp4j.debug.NextArguments;
import org.eclipse.lsp4j.debug.PauseArguments;
import org.eclipse.lsp4j.debug.ReadMemoryArguments;
import org.eclipse.lsp4j.debug.ReadMemoryResponse;
import org.eclipse.lsp4j.debug.Scope;
import org.eclipse.lsp4j.debug.ScopesArguments;
import org.eclipse.lsp4j.debug.ScopesResponse;
import org.eclipse.lsp4j.debug.SetBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetDataBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetDataBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetExceptionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetExceptionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SourceArguments;
import org.eclipse.lsp4j.debug.SourceResponse;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StackTraceResponse;
import org.eclipse.lsp4j.debug.StepInArguments;
import org.eclipse.lsp4j.debug.StepOutArguments;
import org.eclipse.lsp4j.debug.SteppingGranularity;
import org.eclipse.lsp4j.debug.TerminateArguments;
import org.eclipse.lsp4j.debug.ThreadsResponse;
import org.eclipse.lsp4j.debug.Variable;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.VariablesResponse;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.debug.services.IDebugProtocolServer;
import org.jspecify.annotations.Nullable;

/** Answers the requests of the Debug Adapter Protocol, one after another, for one run of one program. */
final class DebugAdapter implements IDebugProtocolServer {

    private final Runnable close;
    private final Numbering numbering = new Numbering();
    private final BreakpointTable breakpoints = new BreakpointTable(numbering);

    /** What must wait until the current request has been answered, lest its events overtake the answer. */
    private final Deque<Runnable> afterAnswer = new ArrayDeque<>();

    private @Nullable IDebugProtocolClient client;
    private @Nullable Session session;
    private @Nullable VariableTree variables;
    private boolean configured;

    DebugAdapter(Runnable close) {
        this.close = close;
    }

    void connect(IDebugProtocolClient editor) {
        client = editor;
    }

    /** The answer to the current request has been sent. */
    void answered() {
        while (!afterAnswer.isEmpty()) {
            afterAnswer.remove().run();
        }
    }

    @SuppressWarnings("NullAway") // Void has no other value.
    private CompletableFuture<Void> answerAndThen(Runnable action) {
        afterAnswer.add(action);
        return completedFuture(null);
    }

    private Session session() {
        if (session == null) {
            throw new ConvoyException("no program has been launched");
        }
        return session;
    }

    private Stop stop() {
        return session().control.stop();
    }

    private Inspector inspector() {
        return new Inspector(session(), numbering);
    }

    private VariableTree variables() {
        Stop stop = stop();
        if (variables == null || variables.stop != stop) {
            variables = new VariableTree(stop);
        }
        return variables;
    }

    @Override
    public CompletableFuture<Capabilities> initialize(InitializeRequestArguments request) {
        if ("uri".equals(arguments(request).getPathFormat())) {
            throw new ConvoyException("convoy debug names files by paths, not by URIs");
        }
        numbering.adopt(request);
        Capabilities can = new Capabilities();
        can.setSupportsConfigurationDoneRequest(true);
        can.setSupportsConditionalBreakpoints(true);
        can.setSupportsFunctionBreakpoints(true);
        can.setSupportsInstructionBreakpoints(true);
        can.setSupportsDataBreakpoints(true);
        can.setSupportsDataBreakpointBytes(true);
        can.setSupportsSteppingGranularity(true);
        can.setSupportsDelayedStackTraceLoading(true);
        can.setSupportsEvaluateForHovers(true);
        can.setSupportsValueFormattingOptions(true);
        can.setSupportsReadMemoryRequest(true);
        can.setSupportsDisassembleRequest(true);
        can.setSupportsExceptionInfoRequest(true);
        can.setSupportsTerminateRequest(true);
        afterAnswer.add(requireNonNull(client)::initialized);
        return completedFuture(can);
    }

    @Override
    public CompletableFuture<Void> launch(Map<String, Object> configuration) {
        if (session != null) {
            throw new ConvoyException("a program has been launched already");
        }
        IDebugProtocolClient editor = requireNonNull(client);
        Session launched = new Session(Launch.of(arguments(configuration)), editor);
        session = launched;
        return answerAndThen(() -> {
            for (Breakpoint breakpoint : breakpoints.open(launched)) {
                BreakpointEventArguments event = new BreakpointEventArguments();
                event.setReason(BreakpointEventArgumentsReason.CHANGED);
                event.setBreakpoint(breakpoint);
                editor.breakpoint(event);
            }
            if (configured) {
                launched.start();
            }
        });
    }

    @Override
    public CompletableFuture<Void> configurationDone(ConfigurationDoneArguments request) {
        return answerAndThen(() -> {
            if (session != null && !configured) {
                session.start();
            }
            configured = true;
        });
    }

    @Override
    public CompletableFuture<Void> terminate(TerminateArguments request) {
        return answerAndThen(this::endSession);
    }

    @Override
    public CompletableFuture<Void> disconnect(DisconnectArguments request) {
        endSession();
        return answerAndThen(close);
    }

    void endSession() {
        if (session != null) {
            session.end();
        }
    }

    @Override
    public CompletableFuture<SetBreakpointsResponse> setBreakpoints(SetBreakpointsArguments request) {
        return completedFuture(breakpoints.setLines(arguments(request)));
    }

    @Override
    public CompletableFuture<SetFunctionBreakpointsResponse> setFunctionBreakpoints(
            SetFunctionBreakpointsArguments request) {
        return completedFuture(breakpoints.setFunctions(arguments(request)));
    }

    @Override
    public CompletableFuture<SetInstructionBreakpointsResponse> setInstructionBreakpoints(
            SetInstructionBreakpointsArguments request) {
        return completedFuture(breakpoints.setInstructions(arguments(request)));
    }

    /** A runtime error always stops the program, so there is nothing to choose. */
    @Override
    public CompletableFuture<SetExceptionBreakpointsResponse> setExceptionBreakpoints(
            SetExceptionBreakpointsArguments request) {
        return completedFuture(new SetExceptionBreakpointsResponse());
    }

    @Override
    public CompletableFuture<DataBreakpointInfoResponse> dataBreakpointInfo(DataBreakpointInfoArguments request) {
        return completedFuture(breakpoints.offer(arguments(request), variables()));
    }

    @Override
    public CompletableFuture<SetDataBreakpointsResponse> setDataBreakpoints(SetDataBreakpointsArguments request) {
        return completedFuture(breakpoints.setWatchpoints(arguments(request)));
    }

    @Override
    public CompletableFuture<ContinueResponse> continue_(ContinueArguments request) {
        stop();
        afterAnswer.add(() -> session().control.resume(null));
        ContinueResponse response = new ContinueResponse();
        response.setAllThreadsContinued(true);
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<Void> next(NextArguments request) {
        return step(Stepping.Direction.OVER, arguments(request).getGranularity());
    }

    @Override
    public CompletableFuture<Void> stepIn(StepInArguments request) {
        return step(Stepping.Direction.INTO, arguments(request).getGranularity());
    }

    @Override
    public CompletableFuture<Void> stepOut(StepOutArguments request) {
        return step(Stepping.Direction.OUT, null);
    }

    private CompletableFuture<Void> step(Stepping.Direction direction, @Nullable SteppingGranularity granularity) {
        Stop stop = stop();
        Stepping step = new Stepping(
                direction,
                granularity == SteppingGranularity.INSTRUCTION,
                stop.state.cycle(),
                stop.state.stack().depth(),
                stop.line);
        return answerAndThen(() -> session().control.resume(step));
    }

    @Override
    public CompletableFuture<Void> pause(PauseArguments request) {
        return answerAndThen(session().control::pause);
    }

    @Override
    public CompletableFuture<ThreadsResponse> threads() {
        var thread = new org.eclipse.lsp4j.debug.Thread();
        thread.setId(Session.THREAD);
        thread.setName("processor");
        ThreadsResponse response = new ThreadsResponse();
        response.setThreads(new org.eclipse.lsp4j.debug.Thread[] {thread});
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<StackTraceResponse> stackTrace(StackTraceArguments request) {
        return completedFuture(inspector().stackTrace(arguments(request)));
    }

    /** Editors ask for the text of a source that has no path. */
    @Override
    public CompletableFuture<SourceResponse> source(SourceArguments request) {
        throw new ConvoyException(
                "the source was not found; add the directory that the compiler ran in to \"sourceDirectories\"");
    }

    @Override
    public CompletableFuture<ScopesResponse> scopes(ScopesArguments request) {
        ScopesResponse response = new ScopesResponse();
        response.setScopes(variables().scopes(arguments(request).getFrameId()).toArray(Scope[]::new));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<VariablesResponse> variables(VariablesArguments request) {
        VariablesResponse response = new VariablesResponse();
        response.setVariables(variables().children(arguments(request)).toArray(Variable[]::new));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<EvaluateResponse> evaluate(EvaluateArguments request) {
        return completedFuture(variables().evaluate(arguments(request)));
    }

    @Override
    public CompletableFuture<ExceptionInfoResponse> exceptionInfo(ExceptionInfoArguments request) {
        return completedFuture(inspector().exceptionInfo());
    }

    @Override
    public CompletableFuture<ReadMemoryResponse> readMemory(ReadMemoryArguments request) {
        return completedFuture(inspector().readMemory(arguments(request)));
    }

    @Override
    public CompletableFuture<DisassembleResponse> disassemble(DisassembleArguments request) {
        return completedFuture(inspector().disassemble(arguments(request)));
    }
}
