package convoy.explore.machine;

import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the width of OpenASIP's default encoding. Each bus has a guard, a source and a destination field. A field
 * is a prefix code over its choices, each of which is followed by the bits of a register index, opcode or immediate.
 */
final class InstructionWidth {
    private final Machine machine;
    /** For each socket, the bits that follow each of its ports. */
    private final Map<String, List<Integer>> portBits = new HashMap<>();

    private InstructionWidth(Machine machine) {
        this.machine = machine;
        for (FunctionUnit unit : Ports.units(machine)) {
            for (Port port : unit.ports()) {
                addChoice(
                        port.inputSocket(),
                        port.setsOpcode() ? unit.operations().size() : 1);
                addChoice(port.outputSocket(), 1);
            }
        }
        machine.registerFiles().forEach(file -> addRegisters(file.ports(), file.size()));
        machine.immediateUnits().forEach(unit -> addRegisters(unit.ports(), unit.size()));
    }

    static int of(Machine machine) {
        return new InstructionWidth(machine).bits();
    }

    private void addRegisters(List<Port> ports, int size) {
        ports.stream().flatMap(Ports::sockets).forEach(socket -> addChoice(socket, size));
    }

    private void addChoice(@Nullable String socket, int values) {
        if (socket != null) {
            portBits.computeIfAbsent(socket, unused -> new ArrayList<>()).add(bitsFor(values));
        }
    }

    private int bits() {
        int moves = machine.buses().stream()
                .mapToInt(bus -> Math.max(moveBits(bus), longImmediateBits(bus.name())))
                .sum();
        int slots = machine.immediateSlots().stream()
                .mapToInt(this::longImmediateBits)
                .sum();
        int destinations = machine.templates().stream()
                .mapToInt(this::destinationBits)
                .max()
                .orElse(0);
        return moves + slots + destinations + bitsFor(machine.templates().size());
    }

    private int moveBits(Bus bus) {
        List<Integer> sources = choices(bus, Socket.Direction.OUTPUT);
        if (bus.immediateWidth() > 0) {
            sources.add(bus.immediateWidth());
        }
        int guards = bus.guards().size() + (bus.hasAlwaysTrueGuard() ? 1 : 0) + (bus.hasAlwaysFalseGuard() ? 1 : 0);
        return bitsFor(guards) + prefixCodeBits(sources) + prefixCodeBits(choices(bus, Socket.Direction.INPUT));
    }

    private List<Integer> choices(Bus bus, Socket.Direction direction) {
        List<Integer> choices = new ArrayList<>();
        for (Socket socket : machine.sockets()) {
            if (socket.direction() == direction && socket.buses().contains(bus.name())) {
                choices.add(prefixCodeBits(portBits.getOrDefault(socket.name(), List.of())));
            }
        }
        // Without a guard that is always false, an idle bus needs a code of its own.
        if (!bus.hasAlwaysFalseGuard()) {
            choices.add(0);
        }
        return choices;
    }

    private int longImmediateBits(String slotName) {
        return machine.templates().stream()
                .flatMap(template -> template.slots().stream())
                .filter(slot -> slot.name().equals(slotName))
                .mapToInt(Template.Slot::width)
                .max()
                .orElse(0);
    }

    private int destinationBits(Template template) {
        return machine.immediateUnits().stream()
                .filter(unit -> template.slots().stream()
                        .anyMatch(slot -> slot.immediateUnit().equals(unit.name())))
                .mapToInt(unit -> bitsFor(unit.size()))
                .sum();
    }

    /** By Kraft's inequality, a field must have as many values as its choices have together. */
    private static int prefixCodeBits(List<Integer> choices) {
        BigInteger values = choices.stream().map(BigInteger.ONE::shiftLeft).reduce(BigInteger.ZERO, BigInteger::add);
        return values.subtract(BigInteger.ONE).bitLength();
    }

    private static int bitsFor(int values) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(values, 1) - 1);
    }
}
