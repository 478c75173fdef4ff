package convoy.ops.debug;

import static convoy.ops.debug.Requests.breakpoints;
import static convoy.ops.debug.Requests.required;
import static java.util.Objects.requireNonNull;

import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.BreakpointNotVerifiedReason;
import org.eclipse.lsp4j.debug.DataBreakpoint;
import org.eclipse.lsp4j.debug.DataBreakpointAccessType;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DataBreakpointInfoResponse;
import org.eclipse.lsp4j.debug.FunctionBreakpoint;
import org.eclipse.lsp4j.debug.InstructionBreakpoint;
import org.eclipse.lsp4j.debug.SetBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetDataBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetDataBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsResponse;
import org.eclipse.lsp4j.debug.Source;
import org.eclipse.lsp4j.debug.SourceBreakpoint;
import org.jspecify.annotations.Nullable;

/** The breakpoints that the editor has asked for. It may ask before there is a program to place them in. */
final class BreakpointTable {
    private static final String FUNCTIONS = "functions";
    private static final String INSTRUCTIONS = "instructions";

    /** {@code problem} is what to say if it has no place. */
    private record Request(int id, Function<Session, StopPoint> place, String problem) {}

    /** Each request replaces one group: those of a file, those on functions or those on addresses. */
    private final Map<String, List<Request>> groups = new LinkedHashMap<>();

    private final Map<Integer, StopPoint> placed = new HashMap<>();

    /** By their position, which is the protocol's id of the data. */
    private final List<Watchpoint> watchable = new ArrayList<>();

    private final Numbering numbering;
    private @Nullable Session session;
    private int lastId;

    BreakpointTable(Numbering numbering) {
        this.numbering = numbering;
    }

    /** Places what has been asked for so far. */
    List<Breakpoint> open(Session launched) {
        session = launched;
        return List.copyOf(groups.keySet()).stream()
                .flatMap(group -> Stream.of(set(group, requireNonNull(groups.get(group)))))
                .toList();
    }

    SetBreakpointsResponse setLines(SetBreakpointsArguments request) {
        Source source = required(request.getSource(), "source");
        String path = required(source.getPath() != null ? source.getPath() : source.getName(), "source's path");
        SetBreakpointsResponse response = new SetBreakpointsResponse();
        response.setBreakpoints(set(
                "file " + path,
                breakpoints(request.getBreakpoints())
                        .map(each -> atLine(path, each))
                        .toList()));
        return response;
    }

    private Request atLine(String path, SourceBreakpoint wanted) {
        int line = numbering.fromEditor(wanted.getLine());
        return request(
                wanted.getCondition(),
                (id, in) -> StopPoint.atLine(id, in.index, in.sources.namesOf(path), line),
                "the program has no code for this line or a later one of its file; was that compiled with -g?");
    }

    SetFunctionBreakpointsResponse setFunctions(SetFunctionBreakpointsArguments request) {
        SetFunctionBreakpointsResponse response = new SetFunctionBreakpointsResponse();
        response.setBreakpoints(set(
                FUNCTIONS,
                breakpoints(request.getBreakpoints()).map(this::atFunction).toList()));
        return response;
    }

    private Request atFunction(FunctionBreakpoint wanted) {
        String name = required(wanted.getName(), "name");
        return request(
                wanted.getCondition(),
                (id, in) -> StopPoint.atFunction(id, in.index, name.strip()),
                "the program has no function '" + name + "'");
    }

    SetInstructionBreakpointsResponse setInstructions(SetInstructionBreakpointsArguments request) {
        SetInstructionBreakpointsResponse response = new SetInstructionBreakpointsResponse();
        response.setBreakpoints(set(
                INSTRUCTIONS,
                breakpoints(request.getBreakpoints()).map(this::atAddress).toList()));
        return response;
    }

    private Request atAddress(InstructionBreakpoint wanted) {
        long address = Requests.address(wanted.getInstructionReference(), wanted.getOffset());
        return request(
                wanted.getCondition(),
                (id, in) -> StopPoint.atAddress(id, in.index, address),
                "the program has no instruction " + address);
    }

    private Request request(@Nullable String condition, BiFunction<Integer, Session, StopPoint> place, String problem) {
        int id = ++lastId;
        return new Request(
                id,
                in -> {
                    StopPoint breakpoint = place.apply(id, in);
                    breakpoint.condition = Objects.requireNonNullElse(condition, "");
                    return breakpoint;
                },
                problem);
    }

    private Breakpoint[] set(String group, List<Request> requests) {
        groups.getOrDefault(group, List.of()).forEach(old -> placed.remove(old.id));
        groups.put(group, requests);
        Session launched = session;
        if (launched != null) {
            requests.forEach(request -> placed.put(request.id, request.place.apply(launched)));
            launched.control.setBreakpoints(List.copyOf(new TreeMap<>(placed).values()));
        }
        return requests.stream().map(this::answer).toArray(Breakpoint[]::new);
    }

    private Breakpoint answer(Request request) {
        StopPoint breakpoint = placed.get(request.id);
        if (breakpoint == null || session == null) {
            Breakpoint pending = answer(request.id, "the program has not been launched yet");
            pending.setReason(BreakpointNotVerifiedReason.PENDING);
            return pending;
        }
        if (!breakpoint.isPlaced()) {
            return answer(request.id, request.problem);
        }
        Breakpoint answer = answer(request.id, null);
        answer.setInstructionReference(Addresses.hex(breakpoint.addresses.nextSetBit(0)));
        Move.SourceLine line = breakpoint.shownAt;
        if (line != null) {
            answer.setSource(session.sources.source(line.file()));
            answer.setLine(numbering.toEditor(line.line()));
        }
        return answer;
    }

    private static Breakpoint answer(int id, @Nullable String problem) {
        Breakpoint answer = new Breakpoint();
        answer.setId(id);
        answer.setVerified(problem == null);
        answer.setMessage(problem);
        return answer;
    }

    /** Gives the id by which the editor can set a watchpoint, or says why it cannot. */
    DataBreakpointInfoResponse offer(DataBreakpointInfoArguments request, VariableTree variables) {
        String name = required(request.getName(), "name");
        Value value = Boolean.TRUE.equals(request.getAsAddress())
                ? new Value.Stored(
                        Type.integer(),
                        Addresses.space(variables.stop.values.index, name),
                        Addresses.number(name),
                        true)
                : variables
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
                response.setDataId(Integer.toString(watchable.size()));
                watchable.add(requireNonNull(session).control.watch(name, stored, (int) size));
                response.setDescription(name);
                response.setAccessTypes(new DataBreakpointAccessType[] {DataBreakpointAccessType.WRITE});
            }
        }
        return response;
    }

    SetDataBreakpointsResponse setWatchpoints(SetDataBreakpointsArguments all) {
        Map<Integer, Watchpoint> watchpoints = new HashMap<>();
        List<Breakpoint> answers = new ArrayList<>();
        for (DataBreakpoint request : breakpoints(all.getBreakpoints()).toList()) {
            String data = String.valueOf(request.getDataId());
            int id = ++lastId;
            if (!data.matches("\\d{1,9}") || Integer.parseInt(data) >= watchable.size()) {
                answers.add(answer(id, "the watchpoint is from another run"));
            } else if (request.getAccessType() != null && request.getAccessType() != DataBreakpointAccessType.WRITE) {
                answers.add(answer(id, "only writes can be watched"));
            } else if (request.getCondition() != null && !request.getCondition().isBlank()) {
                answers.add(answer(id, "a watchpoint cannot have a condition"));
            } else {
                watchpoints.put(id, watchable.get(Integer.parseInt(data)));
                answers.add(answer(id, null));
            }
        }
        if (session != null) {
            session.control.setWatchpoints(watchpoints);
        }
        SetDataBreakpointsResponse response = new SetDataBreakpointsResponse();
        response.setBreakpoints(answers.toArray(Breakpoint[]::new));
        return response;
    }
}
