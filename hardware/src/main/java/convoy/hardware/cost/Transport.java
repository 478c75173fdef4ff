package convoy.hardware.cost;

import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.hardware.encoding.Code;
import convoy.hardware.unit.Nets.Place;
import convoy.hardware.unit.Nets.UnitKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The interconnect: a multiplexer for each bus, and one for each input socket. */
final class Transport {
    /** A port, and the bits of the index or opcode that a move gives it. */
    record End(Place place, int width, int operandBits) {}

    private final Machine machine;
    private final Map<String, List<Bus>> busesOfSocket = new HashMap<>();
    private final Map<String, List<End>> sources = new HashMap<>();
    private final Map<String, List<End>> sinks = new LinkedHashMap<>();

    Transport(MachineIndex index) {
        machine = index.machine();
        for (Socket socket : machine.sockets()) {
            busesOfSocket.put(
                    socket.name(),
                    machine.buses().stream()
                            .filter(bus -> socket.buses().contains(bus.name()))
                            .toList());
        }
        index.units()
                .forEach(unit -> index.ports(unit.name())
                        .forEach(port -> add(
                                UnitKind.FUNCTION_UNIT,
                                unit.name(),
                                port,
                                port.setsOpcode() ? unit.operations().size() : 1)));
        for (RegisterFile file : machine.registerFiles()) {
            file.ports().forEach(port -> add(UnitKind.REGISTER_FILE, file.name(), port, file.size()));
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            unit.ports().forEach(port -> add(UnitKind.IMMEDIATE_UNIT, unit.name(), port, unit.size()));
        }
    }

    private void add(UnitKind kind, String unit, Port port, int choices) {
        End end = new End(new Place(kind, unit, port.name()), port.width(), Code.indexWidth(choices));
        for (Bus bus : buses(port.outputSocket())) {
            sources.computeIfAbsent(bus.name(), unused -> new ArrayList<>()).add(end);
        }
        String socket = port.inputSocket();
        if (socket != null && !buses(socket).isEmpty()) {
            sinks.computeIfAbsent(socket, unused -> new ArrayList<>()).add(end);
        }
    }

    List<Bus> buses(@Nullable String socket) {
        return busesOfSocket.getOrDefault(socket, List.of());
    }

    List<End> sources(Bus bus) {
        return sources.getOrDefault(bus.name(), List.of());
    }

    /** The ports behind each input socket that is on a bus. */
    Map<String, List<End>> sinks() {
        return sinks;
    }

    int inputs(Bus bus) {
        return sources(bus).size() + (bus.immediateWidth() > 0 ? 1 : 0);
    }

    /** The bits that an input socket passes on. */
    int width(@Nullable String socket) {
        return Math.min(
                buses(socket).stream().mapToInt(Bus::width).max().orElse(0),
                sinks.getOrDefault(socket, List.of()).stream()
                        .mapToInt(End::width)
                        .max()
                        .orElse(0));
    }

    Part part() {
        Counts luts = Counts.NONE;
        Map<String, Integer> used = new HashMap<>();
        for (String socket : sinks.keySet()) {
            int width = width(socket);
            luts = luts.plusMux(
                    Term.SOCKET_MUX_LUT,
                    Term.SOCKET_MUX_INPUT,
                    width,
                    buses(socket).size());
            buses(socket).forEach(bus -> used.merge(bus.name(), width, Math::max));
        }
        for (Bus bus : machine.buses()) {
            int width = Math.min(bus.width(), used.getOrDefault(bus.name(), 0));
            int immediate = bus.signExtendsImmediates() && bus.immediateWidth() > 0 ? width : bus.immediateWidth();
            // The bits up to the next source's width all have the same inputs.
            for (int bit = 0, next; bit < width; bit = next) {
                int inputs = bit < immediate ? 1 : 0;
                next = bit < immediate ? Math.min(width, immediate) : width;
                for (End source : sources(bus)) {
                    if (bit < source.width) {
                        inputs++;
                        next = Math.min(next, source.width);
                    }
                }
                // The zeros of all narrower sources are one more input.
                inputs += inputs > 0 && inputs < inputs(bus) ? 1 : 0;
                luts = luts.plusMux(Term.BUS_MUX_LUT, Term.BUS_MUX_INPUT, next - bit, inputs);
            }
        }
        return new Part(Part.Kind.INTERCONNECT, "", luts, 0, 0);
    }

    /** The longest route to each port that a move can write, given those to the selects and out of the ports. */
    Map<Place, Route> arrivals(Route controls, Function<Place, Route> departures) {
        Map<Place, Route> departed = new HashMap<>();
        Map<String, Route> onBus = new HashMap<>();
        for (Bus bus : machine.buses()) {
            Route latest = sources(bus).stream()
                    .map(source -> departed.computeIfAbsent(source.place, departures))
                    .reduce(controls, Route::orLonger);
            onBus.put(bus.name(), chosen(latest, inputs(bus)).through(bus.name()));
        }
        Map<Place, Route> arrivals = new LinkedHashMap<>();
        sinks.forEach((socket, ends) -> {
            Route latest = buses(socket).stream()
                    .map(bus -> onBus.getOrDefault(bus.name(), controls))
                    .reduce(controls, Route::orLonger);
            ends.forEach(
                    end -> arrivals.put(end.place, chosen(latest, buses(socket).size())));
        });
        return arrivals;
    }

    private static Route chosen(Route route, int inputs) {
        return route.plus(Term.MUX_LEVEL_DELAY, Counts.muxLevels(inputs))
                .plus(Term.MUX_DOUBLING_DELAY, Math.log(Math.max(1, inputs)) / Math.log(2));
    }
}
