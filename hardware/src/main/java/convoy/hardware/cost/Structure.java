package convoy.hardware.cost;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.hardware.encoding.DefaultEncoding;
import convoy.hardware.unit.Nets.Place;
import convoy.hardware.unit.Nets.UnitKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a machine's processor is made of, before any weights.
 *
 * @param routes those that may be the critical path
 * @param transport the longest route to a function unit's input
 * @param omitted as {@code unit.operation}, what Convoy has no logic for
 */
public record Structure(
        List<Part> parts, List<Route> routes, Route transport, int instructionBits, List<String> omitted) {
    public static Structure of(Machine machine, OperationSet operations) {
        return new Builder(machine, operations).structure();
    }

    private static final class Builder {
        private final MachineIndex index;
        private final Transport transport;
        private final Control control;
        private final Map<String, UnitLogic> units = new LinkedHashMap<>();
        private final Map<String, Registers> files = new LinkedHashMap<>();
        private final Map<String, Registers> immediateUnits = new LinkedHashMap<>();

        Builder(Machine machine, OperationSet operations) {
            index = new MachineIndex(machine);
            transport = new Transport(index);
            control = new Control(index, transport);
            for (FunctionUnit unit : index.units()) {
                units.put(unit.name(), UnitLogic.of(machine, unit, operations, transport, control.addressBits()));
            }
            machine.registerFiles().forEach(file -> files.put(file.name(), registers(file)));
            machine.immediateUnits().forEach(unit -> immediateUnits.put(unit.name(), registers(unit)));
        }

        private Registers registers(RegisterFile file) {
            return new Registers(
                    Part.Kind.REGISTER_FILE,
                    file.name(),
                    file.size(),
                    file.width(),
                    connected(file.ports(), Port::outputSocket),
                    connected(file.ports(), Port::inputSocket),
                    file.zeroRegister(),
                    control.guardAges(file.name()));
        }

        private Registers registers(ImmediateUnit unit) {
            int reads = connected(unit.ports(), Port::outputSocket);
            return new Registers(
                    Part.Kind.IMMEDIATE_UNIT, unit.name(), unit.size(), unit.width(), reads, 1, false, List.of());
        }

        private int connected(List<Port> ports, Function<Port, @Nullable String> socket) {
            return (int) ports.stream()
                    .filter(port -> !transport.buses(socket.apply(port)).isEmpty())
                    .count();
        }

        Structure structure() {
            int instructionBits = DefaultEncoding.of(index.machine()).width();
            List<Part> parts =
                    new ArrayList<>(List.of(control.fetch(), control.decoder(instructionBits), transport.part()));
            List<Route> routes = new ArrayList<>(List.of(control.decoded(Route.START)));
            List<String> omitted = new ArrayList<>();
            units.forEach((name, unit) -> {
                parts.add(unit.part(name));
                routes.add(Route.START.through(name).plus(unit.mapping().inside()));
                unit.omitted().forEach(operation -> omitted.add(name + "." + operation));
            });
            files.values().forEach(file -> parts.add(file.part()));
            immediateUnits.values().forEach(unit -> parts.add(unit.part()));
            Route longest = Route.START;
            for (Map.Entry<Place, Route> arrival :
                    transport.arrivals(control.controls(), this::departure).entrySet()) {
                routes.add(completed(arrival.getKey(), arrival.getValue()));
                if (arrival.getKey().kind() == UnitKind.FUNCTION_UNIT) {
                    longest = longest.orLonger(arrival.getValue());
                }
            }
            return new Structure(parts, routes, longest, instructionBits, omitted);
        }

        private Route departure(Place place) {
            return place.kind() == UnitKind.FUNCTION_UNIT
                    ? Route.START
                            .through(place.unit())
                            .plus(requireNonNull(units.get(place.unit()))
                                    .mapping()
                                    .toBus())
                    : registersAt(place).read(control.controls());
        }

        private Route completed(Place place, Route arrival) {
            if (place.kind() != UnitKind.FUNCTION_UNIT) {
                Registers file = registersAt(place);
                return file.forwardsGuards() ? control.decoded(file.written(arrival)) : file.written(arrival);
            }
            Route route = arrival.through(place.unit())
                    .plus(requireNonNull(units.get(place.unit())).mapping().fromBus());
            return index.isControlUnit(place.unit())
                    ? route.plus(Term.UNIT_LEVEL_DELAY, 1).through("fetch")
                    : route;
        }

        private Registers registersAt(Place place) {
            return requireNonNull((place.kind() == UnitKind.REGISTER_FILE ? files : immediateUnits).get(place.unit()));
        }
    }
}
