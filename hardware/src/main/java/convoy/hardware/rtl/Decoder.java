package convoy.hardware.rtl;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.hardware.encoding.Code;
import convoy.hardware.encoding.Field;
import convoy.hardware.encoding.InstructionFormat;
import convoy.hardware.encoding.InstructionFormat.Choice;
import convoy.hardware.encoding.InstructionFormat.Kind;
import convoy.hardware.encoding.InstructionFormat.LongImmediate;
import convoy.hardware.encoding.InstructionFormat.Match;
import convoy.hardware.encoding.InstructionFormat.Slot;
import convoy.hardware.encoding.InstructionFormat.TemplateFormat;
import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.VerilogModule;
import convoy.hardware.unit.Nets;
import convoy.hardware.unit.Nets.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an instruction into the controls of the interconnect and the units, and so makes their nets.
 *
 * <p>Given a delay slot, it works a cycle ahead, on the values that the guards are about to have, and its outputs are
 * registers. That leaves the whole executing cycle to the data. A guard that sees a unit's result at once would put the
 * decoder behind that unit, so then the instruction is held instead, and decoded as it executes.
 */
final class Decoder {
    /** A bus's move to or from a port, if {@code happens} is high. */
    private record Use(Signal happens, Signal operand) {}

    /** The moves that can reach an input socket. */
    private record Socket(Map<Integer, List<Signal>> byBus, Map<Place, List<Use>> byPort) {}

    private final InstructionFormat format;
    private final MachineIndex index;
    private final ControlUnit control;
    private final Nets nets;
    private final Interconnect interconnect;
    private final Netlist netlist;
    private final Gates gates;
    private final boolean ahead;
    private final Signal instruction;
    private final Map<Place, List<Use>> reads = new LinkedHashMap<>();
    private final Map<String, Socket> sockets = new LinkedHashMap<>();
    private final Map<Place, Map<String, Long>> opcodes = new LinkedHashMap<>();

    Decoder(InstructionFormat format, Nets nets, Fetch fetch, Interconnect interconnect) {
        this.format = format;
        this.nets = nets;
        this.interconnect = interconnect;
        index = new MachineIndex(format.machine());
        control = requireNonNull(format.machine().controlUnit());
        netlist = new Netlist(Pins.clocked(fetch.advance()));
        gates = new Gates(netlist);
        ahead = control.delaySlots() > 0
                && format.machine().buses().stream()
                        .flatMap(bus -> bus.guards().stream())
                        .noneMatch(guard -> guard instanceof Guard.OfPort && lag(guard) == 0);
        Signal fetched = netlist.input("instruction", fetch.data());
        instruction = control.delaySlots() > 0 && !ahead ? delayed("held", fetched) : fetched;
    }

    VerilogModule module(String name) {
        for (int bus = 0; bus < format.slots().size(); bus++) {
            Slot slot = format.slots().get(bus);
            Signal moves = gates.all(slot.bus().name() + "_moves", List.of(holdsMove(slot), guard(slot)));
            decodeSource(slot, moves);
            decodeDestination(bus, slot, moves);
        }
        reads.forEach((place, uses) -> {
            Net value = requireNonNull(nets.sources().get(place)).value();
            nets.sources().put(place, new Nets.Source(value, operand(place, "read_index", uses)));
        });
        sockets.forEach(this::addSocket);
        format.machine().immediateUnits().forEach(this::addLongImmediates);
        return netlist.module(
                name,
                List.of(
                        ahead
                                ? "Decodes an instruction in the cycle before it executes, with the guards of that later cycle."
                                : "Decodes an instruction in the cycle in which it executes."));
    }

    private Signal holdsMove(Slot slot) {
        List<Signal> taken = format.templates().stream()
                .filter(each -> each.template().slots().stream()
                        .anyMatch(used -> used.name().equals(slot.bus().name())))
                .map(this::isUsed)
                .toList();
        return gates.not(slot.bus().name() + "_free", gates.any(slot.bus().name() + "_taken", taken));
    }

    private Signal isUsed(TemplateFormat template) {
        return matches("template_" + template.template().name(), List.of(template.tag()));
    }

    private Signal guard(Slot slot) {
        int count = (int) (Collections.max(slot.guards().values()) + 1);
        List<Signal> values = new ArrayList<>(Collections.nCopies(count, Signal.LOW));
        slot.guards().forEach((condition, code) -> values.set(code.intValue(), value(condition)));
        return gates.indexed(slot.bus().name() + "_guard", bits(slot.guard()), values);
    }

    private Signal value(Bus.Condition condition) {
        Guard guard = condition.guard();
        if (guard == null) {
            return Signal.of(condition.possible());
        }
        Guard plain;
        String name;
        if (guard instanceof Guard.OfRegister register) {
            plain = new Guard.OfRegister(register.file(), register.index(), false);
            name = register.file() + "_" + register.index();
        } else {
            Guard.OfPort port = (Guard.OfPort) guard;
            plain = new Guard.OfPort(port.unit(), port.port(), false);
            name = port.unit() + "_" + port.port();
        }
        Net net = nets.guards()
                .computeIfAbsent(
                        plain, unused -> new Nets.GuardBit(nets.net(1, name, "guard"), lag(guard) - (ahead ? 1 : 0)))
                .net();
        Signal bit = netlist.input(net.name(), net);
        return guard.inverted() ? gates.not("not_" + name, bit) : bit;
    }

    /** The cycles by which a guard trails what a move would read. */
    private int lag(Guard guard) {
        int own = guard instanceof Guard.OfRegister register
                ? requireNonNull(index.file(register.file())).guardLatency()
                : 0;
        return Math.max(0, control.guardLatency() + own - 1);
    }

    private void decodeSource(Slot slot, Signal moves) {
        Bus bus = slot.bus();
        List<Signal> named = new ArrayList<>();
        List<Interconnect.Driver> drivers = new ArrayList<>();
        for (Choice choice : distinct(slot.sources())) {
            if (choice.kind() == Kind.SHORT_IMMEDIATE) {
                named.add(matches(bus.name() + "_from_immediate", choice.code()));
                Net immediate = emit(bits(choice.operand()), bus.name(), "immediate");
                drivers.add(new Interconnect.Driver(immediate, bus.signExtendsImmediates()));
                continue;
            }
            Place place = place(choice);
            String name = bus.name() + "_from_" + choice.socket();
            Signal chosen = matches(name, choice.code());
            named.add(chosen);
            // Moves with opposite guards may share a port, so the guard has a say in the index.
            reads.computeIfAbsent(place, unused -> new ArrayList<>())
                    .add(new Use(gates.all(name + "_reads", List.of(moves, chosen)), bits(choice.operand())));
            Nets.Source source = nets.sources()
                    .computeIfAbsent(
                            place, unused -> new Nets.Source(nets.net(width(place), place.unit(), place.port()), null));
            drivers.add(new Interconnect.Driver(source.value(), false));
        }
        interconnect.addBus(bus, select(named, bus.name(), "source"), drivers);
    }

    private void decodeDestination(int bus, Slot slot, Signal moves) {
        Map<Place, List<Choice>> byPort = new LinkedHashMap<>();
        distinct(slot.destinations())
                .forEach(choice -> byPort.computeIfAbsent(place(choice), unused -> new ArrayList<>())
                        .add(choice));
        byPort.forEach((place, choices) -> {
            Choice first = choices.get(0);
            String name = slot.bus().name() + "_to_" + first.socket();
            boolean shared = slot.destinations().stream()
                    .anyMatch(other -> other.socket().equals(first.socket())
                            && !place(other).equals(place));
            // Of several operations, each has the socket's code and then its own, which serves as the opcode.
            boolean hasOpcode = choices.size() > 1;
            Signal named = hasOpcode && !shared
                    ? matches(name, first.code().subList(0, first.code().size() - 1))
                    : gates.any(
                            name,
                            choices.stream()
                                    .map(choice -> matches(name, choice.code()))
                                    .toList());
            Signal happens = gates.all(name + "_writes", List.of(moves, named));
            Socket socket = sockets.computeIfAbsent(
                    first.socket(), unused -> new Socket(new LinkedHashMap<>(), new LinkedHashMap<>()));
            socket.byBus.computeIfAbsent(bus, unused -> new ArrayList<>()).add(happens);
            socket.byPort
                    .computeIfAbsent(place, unused -> new ArrayList<>())
                    .add(new Use(happens, bits(hasOpcode ? opcode(first).field() : first.operand())));
            for (Choice choice : choices) {
                if (choice.operation() != null) {
                    opcodes.computeIfAbsent(place, unused -> new LinkedHashMap<>())
                            .put(choice.operation(), hasOpcode ? opcode(choice).value() : 0);
                }
            }
        });
    }

    private static Match opcode(Choice choice) {
        return choice.code().get(choice.code().size() - 1);
    }

    /** Two ports of a register file on one socket have one code, which means the first. */
    private static List<Choice> distinct(List<Choice> choices) {
        Set<List<Match>> seen = new HashSet<>();
        return choices.stream().filter(choice -> seen.add(choice.code())).toList();
    }

    private void addSocket(String name, Socket socket) {
        List<Integer> buses = List.copyOf(socket.byBus.keySet());
        int widestBus = buses.stream()
                .mapToInt(bus -> format.slots().get(bus).bus().width())
                .max()
                .orElseThrow();
        int widestPort =
                socket.byPort.keySet().stream().mapToInt(this::width).max().orElseThrow();
        Net data = nets.net(Math.min(widestBus, widestPort), name, "data");
        List<Net> loads = new ArrayList<>();
        socket.byPort.forEach((place, uses) -> {
            String port = place.unit() + "_" + place.port();
            Net load = emit(
                    gates.any(port + "_written", uses.stream().map(Use::happens).toList()), port, "load");
            Map<String, Long> codes = opcodes.getOrDefault(place, Map.of());
            Net operand = operand(place, codes.isEmpty() ? "write_index" : "opcode", uses);
            nets.sinks().put(place, new Nets.Sink(load, data, operand, codes));
            loads.add(load);
        });
        List<Signal> named = socket.byBus.values().stream()
                .map(each -> gates.any(name + "_named", each))
                .toList();
        interconnect.addSocket(new Interconnect.Socket(data, select(named, name, "bus"), buses, loads));
    }

    private void addLongImmediates(ImmediateUnit unit) {
        List<Use> writes = new ArrayList<>();
        List<Gates.Case> values = new ArrayList<>();
        for (TemplateFormat template : format.templates()) {
            for (LongImmediate immediate : template.immediates()) {
                if (immediate.unit().equals(unit)) {
                    Signal value = Signal.join(
                            immediate.pieces().stream().map(this::bits).toList());
                    writes.add(new Use(isUsed(template), bits(immediate.index())));
                    values.add(new Gates.Case(isUsed(template), value.extend(unit.width(), unit.signExtends())));
                }
            }
        }
        if (!writes.isEmpty()) {
            Place place = new Place(Nets.UnitKind.IMMEDIATE_UNIT, unit.name(), "long");
            Signal written = gates.any(
                    unit.name() + "_written", writes.stream().map(Use::happens).toList());
            nets.sinks()
                    .put(
                            place,
                            new Nets.Sink(
                                    emit(written, unit.name(), "long_load"),
                                    emit(gates.oneOf(unit.name() + "_value", values), unit.name(), "long_data"),
                                    operand(place, "index", writes),
                                    Map.of()));
        }
    }

    /** The register's index or the opcode that the port's one user gives, or null if it has no bits. */
    private @Nullable Net operand(Place place, String role, List<Use> uses) {
        String port = place.unit() + "_" + place.port();
        List<Gates.Case> cases = uses.stream()
                .map(use -> new Gates.Case(use.happens, use.operand))
                .toList();
        return uses.get(0).operand.width() == 0 ? null : emit(gates.oneOf(port + "_field", cases), port, role);
    }

    /** The number of the one bit that is high, or null if there is no choice. */
    private @Nullable Net select(List<Signal> oneHot, String owner, String role) {
        Signal number = Signal.zero(0);
        for (int bit = 0; bit < Code.indexWidth(oneHot.size()); bit++) {
            int weight = 1 << bit;
            List<Signal> terms = IntStream.range(0, oneHot.size())
                    .filter(i -> (i & weight) != 0)
                    .mapToObj(oneHot::get)
                    .toList();
            number = Signal.join(gates.any(owner + "_" + role + "_bit" + bit, terms), number);
        }
        return number.width() == 0 ? null : emit(number, owner, role);
    }

    private Net emit(Signal value, String owner, String role) {
        Net net = nets.net(value.width(), owner, role);
        netlist.output(net.name(), net, ahead ? delayed(net.name() + "_register", value) : value, 0);
        return net;
    }

    /** Nothing executes until the pipeline has filled, so these need no reset. */
    private Signal delayed(String name, Signal value) {
        Signal register = netlist.register(name, value.width(), false);
        netlist.write(register, Signal.HIGH, value, 0);
        return register;
    }

    private Signal matches(String name, List<Match> code) {
        Signal fields =
                Signal.join(code.stream().map(match -> bits(match.field())).toList());
        Signal values = Signal.join(code.stream()
                .map(match -> Signal.constant(match.field().width(), match.value()))
                .toList());
        return fields.width() == 0 ? Signal.HIGH : netlist.wire(name, 1, "%s == %s", fields, values);
    }

    private Signal bits(Field field) {
        return instruction.bits(field.high(), field.low());
    }

    private static Place place(Choice choice) {
        Nets.UnitKind kind =
                switch (choice.kind()) {
                    case REGISTER -> Nets.UnitKind.REGISTER_FILE;
                    case IMMEDIATE_REGISTER -> Nets.UnitKind.IMMEDIATE_UNIT;
                    default -> Nets.UnitKind.FUNCTION_UNIT;
                };
        return new Place(kind, choice.unit(), choice.port());
    }

    private int width(Place place) {
        return switch (place.kind()) {
            case REGISTER_FILE -> requireNonNull(index.file(place.unit())).width();
            case IMMEDIATE_UNIT ->
                requireNonNull(index.immediateUnit(place.unit())).width();
            // The simulator's return address keeps all that a bus brings, whatever its port says.
            case FUNCTION_UNIT ->
                index.isReturnAddress(place.unit(), place.port())
                        ? widestBusAt(place)
                        : requireNonNull(index.port(place.unit(), place.port())).width();
        };
    }

    private int widestBusAt(Place place) {
        return format.slots().stream()
                .filter(slot -> slot.destinations().stream()
                        .anyMatch(choice -> place(choice).equals(place)))
                .mapToInt(slot -> slot.bus().width())
                .reduce(nets.pc().width(), Math::max);
    }
}
