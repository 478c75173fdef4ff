package convoy.ops.debug;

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
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.BreakpointNotVerifiedReason;
import org.eclipse.lsp4j.debug.DataBreakpoint;
import org.eclipse.lsp4j.debug.DataBreakpointAccessType;
import org.jspecify.annotations.Nullable;

/** The breakpoints that the editor has asked for. It may ask before there is a program to place them in. */
final class BreakpointTable {
    private static final String FUNCTIONS = "functions";
    private static final String INSTRUCTIONS = "instructions";

    /** A line, a function's name or an address, with the condition for stopping there. */
    record Wanted<T>(T place, @Nullable String condition) {}

    /** {@code problem} is what to say if it has no place. */
    private record Request(int id, Function<Session, StopPoint> place, String problem) {}

    /** Each request replaces one group: those of a file, those on functions or those on addresses. */
    private final Map<String, List<Request>> groups = new LinkedHashMap<>();

    private final Map<Integer, StopPoint> placed = new HashMap<>();

    /** By their position, which is the protocol's id of the data. */
    private final List<Watchpoint> watchable = new ArrayList<>();

    private final IntUnaryOperator toEditorsLine;
    private @Nullable Session session;
    private int lastId;

    BreakpointTable(IntUnaryOperator toEditorsLine) {
        this.toEditorsLine = toEditorsLine;
    }

    /** Places what has been asked for so far. */
    List<Breakpoint> open(Session launched) {
        session = launched;
        return List.copyOf(groups.keySet()).stream()
                .flatMap(group -> Stream.of(set(group, requireNonNull(groups.get(group)))))
                .toList();
    }

    Breakpoint[] setLines(String path, List<Wanted<Integer>> lines) {
        return set(
                "file " + path,
                lines.stream()
                        .map(
                                line -> request(
                                        line,
                                        (id, in) ->
                                                StopPoint.atLine(id, in.index, in.sources.namesOf(path), line.place),
                                        "the program has no code for this line or a later one of its file; was that compiled with -g?"))
                        .toList());
    }

    Breakpoint[] setFunctions(List<Wanted<String>> names) {
        return set(
                FUNCTIONS,
                names.stream()
                        .map(name -> request(
                                name,
                                (id, in) -> StopPoint.atFunction(id, in.index, name.place.strip()),
                                "the program has no function '" + name.place + "'"))
                        .toList());
    }

    Breakpoint[] setInstructions(List<Wanted<Long>> addresses) {
        return set(
                INSTRUCTIONS,
                addresses.stream()
                        .map(address -> request(
                                address,
                                (id, in) -> StopPoint.atAddress(id, in.index, address.place),
                                "the program has no instruction " + address.place))
                        .toList());
    }

    private Request request(Wanted<?> wanted, BiFunction<Integer, Session, StopPoint> place, String problem) {
        int id = ++lastId;
        return new Request(
                id,
                in -> {
                    StopPoint breakpoint = place.apply(id, in);
                    breakpoint.condition = Objects.requireNonNullElse(wanted.condition, "");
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
            launched.execution.setBreakpoints(List.copyOf(new TreeMap<>(placed).values()));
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
            answer.setLine(toEditorsLine.applyAsInt(line.line()));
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

    /** The id by which the editor can set the watchpoint. */
    String offer(Watchpoint watchpoint) {
        watchable.add(watchpoint);
        return Integer.toString(watchable.size() - 1);
    }

    Breakpoint[] setWatchpoints(List<DataBreakpoint> requests) {
        Map<Integer, Watchpoint> watchpoints = new HashMap<>();
        List<Breakpoint> answers = new ArrayList<>();
        for (DataBreakpoint request : requests) {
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
            session.execution.setWatchpoints(watchpoints);
        }
        return answers.toArray(Breakpoint[]::new);
    }
}
