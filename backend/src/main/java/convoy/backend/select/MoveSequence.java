package convoy.backend.select;

import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Target;
import convoy.common.machine.Bus;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes straight-line code with one move a cycle, for values that are too wide for the scheduler. Where no bus joins two
 * ports, the value passes through registers that a call might change too.
 */
final class MoveSequence {
    private final Target target;
    private final MachineIndex index;
    private final List<Terminal> scratch = new ArrayList<>();
    private final List<Instruction> code = new ArrayList<>();
    private final Map<String, Integer> idleFrom = new HashMap<>();
    private final int storeDelay;
    private boolean possible = true;

    /** The {@code occupied} registers keep their values. */
    MoveSequence(Target target, List<Terminal> occupied) {
        this.target = target;
        this.index = new MachineIndex(target.machine());
        Set<String> general = Arrays.stream(target.network().files())
                .mapToObj(bank -> target.network().banks()[bank].unit())
                .collect(Collectors.toSet());
        IntStream.concat(
                        Arrays.stream(target.convention().transit()),
                        Arrays.stream(target.convention().callerSaved()))
                .forEach(register -> scratch.add(target.network().terminal(register, null)));
        for (RegisterFile file : target.machine().registerFiles()) {
            if (file.type() == RegisterFile.Type.NORMAL && !general.contains(file.name())) {
                scratch.add(new Terminal.Register(file.name(), file.size() - 1));
            }
        }
        scratch.removeAll(occupied);
        // Unless a memory is shared, a store can reach another unit a cycle late.
        storeDelay = target.machine().dataSpace(0).orElseThrow().shared() ? 0 : 1;
        idle(storeDelay);
    }

    void idle(int cycles) {
        code.addAll(Collections.nCopies(Math.max(cycles, 0), Instruction.EMPTY));
    }

    /** Carries a value of so many bits, or an address if that is 1, by the shortest route. */
    void move(Terminal source, Terminal destination, int bits) {
        int width = bits == 1 && source instanceof Terminal.Register ? target.wordBits() : bits;
        List<Move> route = width(source) < bits || width(destination) < bits ? null : route(source, destination, width);
        possible &= route != null;
        for (Move move : route == null ? List.<Move>of() : route) {
            if (move.destination() instanceof Terminal.UnitPort port) {
                idle(idleFrom.getOrDefault(port.unit(), 0) - code.size());
                if (port.operation() != null) {
                    int duration = requireNonNull(index.operation(port.unit(), port.operation()))
                            .duration();
                    idleFrom.put(port.unit(), code.size() + duration);
                }
            }
            code.add(new Instruction(List.of(move), List.of()));
        }
    }

    /** The code, which lasts until its units are idle; empty if some value has no route. */
    Optional<List<Instruction>> finish() {
        idleFrom.values().forEach(cycle -> idle(cycle - code.size()));
        idle(storeDelay);
        return possible ? Optional.of(List.copyOf(code)) : Optional.empty();
    }

    /** A breadth-first search over the scratch registers. */
    private @Nullable List<Move> route(Terminal source, Terminal destination, int bits) {
        Map<Terminal, List<Move>> routes = new HashMap<>(Map.of(source, List.of()));
        Deque<Terminal> reached = new ArrayDeque<>(List.of(source));
        List<Terminal> stops = Stream.concat(
                        Stream.of(destination),
                        scratch.stream().filter(each -> width(each) >= Math.max(bits, target.wordBits())))
                .toList();
        while (!reached.isEmpty() && !routes.containsKey(destination)) {
            Terminal from = reached.remove();
            for (Terminal to : stops) {
                OptionalInt bus = routes.containsKey(to) ? OptionalInt.empty() : bus(from, to, bits);
                if (bus.isPresent()) {
                    List<Move> route = new ArrayList<>(requireNonNull(routes.get(from)));
                    route.add(new Move(bus.getAsInt(), null, from, to));
                    routes.put(to, route);
                    reached.add(to);
                }
            }
        }
        return routes.get(destination);
    }

    private OptionalInt bus(Terminal from, Terminal to, int bits) {
        Set<String> sources = buses(from, Port::outputSocket);
        Set<String> destinations = buses(to, Port::inputSocket);
        List<Bus> buses = target.machine().buses();
        return IntStream.range(0, buses.size())
                .filter(number -> {
                    Bus bus = buses.get(number);
                    return bus.width() >= bits
                            && (bus.hasAlwaysTrueGuard() || bus.guards().isEmpty())
                            && sources.contains(bus.name())
                            && destinations.contains(bus.name());
                })
                .findFirst();
    }

    private Set<String> buses(Terminal terminal, Function<Port, @Nullable String> side) {
        return target.machine().sockets().stream()
                .filter(socket ->
                        ports(terminal).stream().anyMatch(port -> socket.name().equals(side.apply(port))))
                .flatMap(socket -> socket.buses().stream())
                .collect(Collectors.toSet());
    }

    private int width(Terminal terminal) {
        return ports(terminal).stream().mapToInt(Port::width).max().orElse(0);
    }

    private List<Port> ports(Terminal terminal) {
        return terminal instanceof Terminal.UnitPort port
                ? List.of(requireNonNull(index.port(port.unit(), port.port())))
                : requireNonNull(index.file(((Terminal.Register) terminal).file()))
                        .ports();
    }
}
