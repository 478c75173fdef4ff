package convoy.ops.debug;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.machine.AddressSpace;
import convoy.common.program.Move;
import convoy.ops.debug.BreakpointTable.Wanted;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.BreakpointEventArguments;
import org.eclipse.lsp4j.debug.BreakpointEventArgumentsReason;
import org.eclipse.lsp4j.debug.Capabilities;
import org.eclipse.lsp4j.debug.ConfigurationDoneArguments;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.ContinueResponse;
import org.eclipse.lsp4j.debug.DataBreakpointAccessType;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DataBreakpointInfoResponse;
import org.eclipse.lsp4j.debug.DisassembleArguments;
import org.eclipse.lsp4j.debug.DisassembleResponse;
import org.eclipse.lsp4j.debug.DisassembledInstruction;
import org.eclipse.lsp4j.debug.DisconnectArguments;
import org.eclipse.lsp4j.debug.EvaluateArguments;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.ExceptionBreakMode;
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
import org.eclipse.lsp4j.debug.Source;
import org.eclipse.lsp4j.debug.SourceArguments;
import org.eclipse.lsp4j.debug.SourceResponse;
import org.eclipse.lsp4j.debug.StackFrame;
import org.eclipse.lsp4j.debug.StackFramePresentationHint;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StackTraceResponse;
import org.eclipse.lsp4j.debug.StepInArguments;
import org.eclipse.lsp4j.debug.StepOutArguments;
import org.eclipse.lsp4j.debug.SteppingGranularity;
import org.eclipse.lsp4j.debug.StoppedEventArgumentsReason;
import org.eclipse.lsp4j.debug.TerminateArguments;
import org.eclipse.lsp4j.debug.ThreadsResponse;
import org.eclipse.lsp4j.debug.Variable;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.VariablesResponse;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.debug.services.IDebugProtocolServer;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.debug.DebugLauncher;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;

/** Answers the requests of the Debug Adapter Protocol, one after another, for one run of one program. */
public final class DebugAdapter implements IDebugProtocolServer {
    private static final int MAX_MEMORY_BYTES = 1 << 24;
    private static final int MAX_INSTRUCTIONS = 100_000;

    private final Runnable close;
    private final BreakpointTable breakpoints = new BreakpointTable(this::toEditorsLine);

    /** What must wait until the current request has been answered, lest its events overtake the answer. */
    private final Deque<Runnable> afterAnswer = new ArrayDeque<>();

    private @Nullable IDebugProtocolClient client;
    private @Nullable Session session;
    private @Nullable VariableTree variables;
    private boolean configured;
    private int firstLine = 1;
    private int firstColumn = 1;

    private DebugAdapter(Runnable close) {
        this.close = close;
    }

    /** Serves one editor, and returns when it has disconnected or its input has ended. */
    public static void serve(InputStream input, OutputStream output) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        DebugAdapter adapter = new DebugAdapter(() -> done.complete(true));
        // A daemon, since a read of standard input cannot be interrupted.
        ExecutorService reader = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task, "debug adapter");
            thread.setDaemon(true);
            return thread;
        });
        Launcher<IDebugProtocolClient> launcher = new DebugLauncher.Builder<IDebugProtocolClient>()
                .setLocalService(adapter)
                .setRemoteInterface(IDebugProtocolClient.class)
                .setInput(input)
                .setOutput(output)
                .setExecutorService(reader)
                .setExceptionHandler(DebugAdapter::refusal)
                .wrapMessages(next -> message -> {
                    next.consume(message);
                    if (message instanceof RequestMessage) {
                        adapter.answered();
                    }
                })
                .create();
        adapter.client = launcher.getRemoteProxy();
        var unused = launcher.startListening();
        reader.execute(() -> {
            adapter.endSession();
            adapter.close.run();
        });
        done.join();
        reader.shutdown();
    }

    private static ResponseError refusal(Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null && !(cause instanceof ConvoyException)) {
            cause = cause.getCause();
        }
        String message = cause instanceof UnsupportedOperationException || cause instanceof ResponseErrorException
                ? "convoy debug does not support this request"
                : Diagnostic.of("convoy debug", cause).message();
        return new ResponseError(ResponseErrorCode.RequestFailed, message, null);
    }

    private void answered() {
        while (!afterAnswer.isEmpty()) {
            afterAnswer.remove().run();
        }
    }

    @SuppressWarnings("NullAway") // Void has no other value.
    private CompletableFuture<Void> answerAndThen(Runnable action) {
        afterAnswer.add(action);
        return completedFuture(null);
    }

    private int toEditorsLine(int line) {
        return line - 1 + firstLine;
    }

    private Session session() {
        if (session == null) {
            throw new ConvoyException("no program has been launched");
        }
        return session;
    }

    private Stop stop() {
        return session().execution.stop();
    }

    private VariableTree variables() {
        Stop stop = stop();
        if (variables == null || variables.stop != stop) {
            variables = new VariableTree(stop);
        }
        return variables;
    }

    /** A request that lacks something is refused by its name. */
    private static <T> T required(@Nullable T argument, String name) {
        if (argument == null) {
            throw new ConvoyException("the request lacks its " + name);
        }
        return argument;
    }

    private static <T> Stream<T> breakpoints(T @Nullable [] items) {
        return items == null ? Stream.of() : Stream.of(items).map(item -> required(item, "breakpoint"));
    }

    @Override
    public CompletableFuture<Capabilities> initialize(InitializeRequestArguments request) {
        if ("uri".equals(required(request, "arguments").getPathFormat())) {
            throw new ConvoyException("convoy debug names files by paths, not by URIs");
        }
        firstLine = Boolean.FALSE.equals(request.getLinesStartAt1()) ? 0 : 1;
        firstColumn = Boolean.FALSE.equals(request.getColumnsStartAt1()) ? 0 : 1;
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
        Session launched = new Session(Launch.of(required(configuration, "arguments")), editor);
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

    private void endSession() {
        if (session != null) {
            session.end();
        }
    }

    @Override
    public CompletableFuture<SetBreakpointsResponse> setBreakpoints(SetBreakpointsArguments request) {
        Source source = required(required(request, "arguments").getSource(), "source");
        SetBreakpointsResponse response = new SetBreakpointsResponse();
        response.setBreakpoints(breakpoints.setLines(
                required(source.getPath() != null ? source.getPath() : source.getName(), "source's path"),
                breakpoints(request.getBreakpoints())
                        .map(each -> new Wanted<>(each.getLine() + 1 - firstLine, each.getCondition()))
                        .toList()));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<SetFunctionBreakpointsResponse> setFunctionBreakpoints(
            SetFunctionBreakpointsArguments request) {
        SetFunctionBreakpointsResponse response = new SetFunctionBreakpointsResponse();
        response.setBreakpoints(breakpoints.setFunctions(breakpoints(
                        required(request, "arguments").getBreakpoints())
                .map(each -> new Wanted<>(required(each.getName(), "name"), each.getCondition()))
                .toList()));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<SetInstructionBreakpointsResponse> setInstructionBreakpoints(
            SetInstructionBreakpointsArguments request) {
        SetInstructionBreakpointsResponse response = new SetInstructionBreakpointsResponse();
        response.setBreakpoints(breakpoints.setInstructions(breakpoints(
                        required(request, "arguments").getBreakpoints())
                .map(each ->
                        new Wanted<>(address(each.getInstructionReference(), each.getOffset()), each.getCondition()))
                .toList()));
        return completedFuture(response);
    }

    private static long address(@Nullable String reference, @Nullable Integer offset) {
        return Addresses.number(required(reference, "address")) + Objects.requireNonNullElse(offset, 0);
    }

    /** A runtime error always stops the program, so there is nothing to choose. */
    @Override
    public CompletableFuture<SetExceptionBreakpointsResponse> setExceptionBreakpoints(
            SetExceptionBreakpointsArguments request) {
        return completedFuture(new SetExceptionBreakpointsResponse());
    }

    @Override
    public CompletableFuture<DataBreakpointInfoResponse> dataBreakpointInfo(DataBreakpointInfoArguments request) {
        String name = required(required(request, "arguments").getName(), "name");
        Value value = Boolean.TRUE.equals(request.getAsAddress())
                ? new Value.Stored(
                        Type.integer(), Addresses.space(stop().values.index, name), Addresses.number(name), true)
                : variables()
                        .find(request.getVariablesReference(), name, request.getFrameId())
                        .orElse(null);
        DataBreakpointInfoResponse response = new DataBreakpointInfoResponse();
        response.setDescription(name + " is not in memory");
        if (value instanceof Value.Stored stored) {
            long size = request.getBytes() != null
                    ? request.getBytes()
                    : Boolean.TRUE.equals(request.getAsAddress()) ? 1 : stored.size();
            response.setDescription("a watchpoint covers 1 to " + Watchpoint.MAX_BYTES + " bytes");
            if (size > 0 && size <= Watchpoint.MAX_BYTES) {
                response.setDataId(breakpoints.offer(session().execution.watch(name, stored, (int) size)));
                response.setDescription(name);
                response.setAccessTypes(new DataBreakpointAccessType[] {DataBreakpointAccessType.WRITE});
            }
        }
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<SetDataBreakpointsResponse> setDataBreakpoints(SetDataBreakpointsArguments request) {
        SetDataBreakpointsResponse response = new SetDataBreakpointsResponse();
        response.setBreakpoints(breakpoints.setWatchpoints(
                breakpoints(required(request, "arguments").getBreakpoints()).toList()));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<ContinueResponse> continue_(ContinueArguments request) {
        stop();
        afterAnswer.add(() -> session().execution.resume(null));
        ContinueResponse response = new ContinueResponse();
        response.setAllThreadsContinued(true);
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<Void> next(NextArguments request) {
        return step(Step.Direction.OVER, required(request, "arguments").getGranularity());
    }

    @Override
    public CompletableFuture<Void> stepIn(StepInArguments request) {
        return step(Step.Direction.INTO, required(request, "arguments").getGranularity());
    }

    @Override
    public CompletableFuture<Void> stepOut(StepOutArguments request) {
        return step(Step.Direction.OUT, null);
    }

    private CompletableFuture<Void> step(Step.Direction direction, @Nullable SteppingGranularity granularity) {
        Stop stop = stop();
        Step step = new Step(
                direction,
                granularity == SteppingGranularity.INSTRUCTION,
                stop.state.cycle(),
                stop.state.stack().depth(),
                stop.line);
        return answerAndThen(() -> session().execution.resume(step));
    }

    @Override
    public CompletableFuture<Void> pause(PauseArguments request) {
        return answerAndThen(session().execution::pause);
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
        List<Frame> frames = stop().frames();
        int levels = Objects.requireNonNullElse(required(request, "arguments").getLevels(), 0);
        StackTraceResponse response = new StackTraceResponse();
        response.setTotalFrames(frames.size());
        response.setStackFrames(IntStream.range(
                        Math.max(0, Objects.requireNonNullElse(request.getStartFrame(), 0)), frames.size())
                .limit(levels > 0 ? levels : frames.size())
                .mapToObj(i -> stackFrame(i + 1, frames.get(i)))
                .toArray(StackFrame[]::new));
        return completedFuture(response);
    }

    private StackFrame stackFrame(int id, Frame frame) {
        StackFrame shown = new StackFrame();
        shown.setId(id);
        shown.setName(frame.name());
        shown.setInstructionPointerReference(Addresses.hex(frame.call().address()));
        Move.SourceLine line = frame.line();
        if (line == null) {
            shown.setPresentationHint(StackFramePresentationHint.SUBTLE);
        } else {
            shown.setSource(session().sources.source(line.file()));
            shown.setLine(toEditorsLine(line.line()));
            shown.setColumn(firstColumn);
        }
        return shown;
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
        response.setScopes(
                variables().scopes(required(request, "arguments").getFrameId()).toArray(Scope[]::new));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<VariablesResponse> variables(VariablesArguments request) {
        VariablesResponse response = new VariablesResponse();
        response.setVariables(
                variables().children(required(request, "arguments")).toArray(Variable[]::new));
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<EvaluateResponse> evaluate(EvaluateArguments request) {
        Variable result = variables()
                .evaluate(
                        required(required(request, "arguments").getExpression(), "expression"),
                        request.getFrameId(),
                        VariableTree.isHexadecimal(request.getFormat()));
        EvaluateResponse response = new EvaluateResponse();
        response.setResult(result.getValue());
        response.setType(result.getType());
        response.setVariablesReference(result.getVariablesReference());
        response.setIndexedVariables(result.getIndexedVariables());
        response.setMemoryReference(result.getMemoryReference());
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<ExceptionInfoResponse> exceptionInfo(ExceptionInfoArguments request) {
        if (!stop().cause.reason().equals(StoppedEventArgumentsReason.EXCEPTION)) {
            throw new ConvoyException("the program has not failed");
        }
        ExceptionInfoResponse response = new ExceptionInfoResponse();
        response.setExceptionId("runtime error");
        response.setDescription(stop().cause.text());
        response.setBreakMode(ExceptionBreakMode.ALWAYS);
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<ReadMemoryResponse> readMemory(ReadMemoryArguments request) {
        long address = address(required(request, "arguments").getMemoryReference(), request.getOffset());
        AddressSpace space = Addresses.space(session().index, request.getMemoryReference());
        int count = limited(request.getCount(), MAX_MEMORY_BYTES, "bytes");
        byte[] bytes = stop().state.read(space, address, count);
        ReadMemoryResponse response = new ReadMemoryResponse();
        response.setAddress(Addresses.hex(address));
        response.setData(Base64.getEncoder().encodeToString(bytes));
        response.setUnreadableBytes(
                address >= 0 && address < space.minAddress()
                        ? (int) Math.min(count, space.minAddress() - address)
                        : count - bytes.length);
        return completedFuture(response);
    }

    @Override
    public CompletableFuture<DisassembleResponse> disassemble(DisassembleArguments request) {
        long first = address(required(request, "arguments").getMemoryReference(), request.getOffset())
                + Objects.requireNonNullElse(request.getInstructionOffset(), 0);
        Listing listing = new Listing(session().index, session().sources, this::toEditorsLine);
        DisassembleResponse response = new DisassembleResponse();
        response.setInstructions(
                IntStream.range(0, limited(request.getInstructionCount(), MAX_INSTRUCTIONS, "instructions"))
                        .mapToObj(i -> listing.at(first + i))
                        .toArray(DisassembledInstruction[]::new));
        return completedFuture(response);
    }

    private static int limited(int count, int most, String what) {
        if (count < 0 || count > most) {
            throw new ConvoyException("a request may ask for 0 to " + most + " " + what);
        }
        return count;
    }
}
