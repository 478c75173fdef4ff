package convoy.explore.draw;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A unit or register file as the drawing shows it.
 *
 * @param words its operations, or its size
 * @param use the share of cycles in which a unit is triggered, or the mean use of a file's ports
 */
record Box(String name, boolean holdsRegisters, List<Word> words, List<Pin> pins, double use) {
    record Word(String text, boolean unused) {}

    /** A socket at a port. A socket that serves several ports is drawn at each. */
    record Pin(Port port, Socket socket) {}

    /** In the order in which they are drawn. */
    static List<Box> allOf(Machine machine, @Nullable Activity activity) {
        Map<String, Socket> sockets =
                machine.sockets().stream().collect(Collectors.toMap(Socket::name, socket -> socket));
        List<Box> boxes = new ArrayList<>();
        for (FunctionUnit unit : Ports.units(machine)) {
            List<Word> words = unit.operations().stream()
                    .map(operation -> new Word(
                            operation.name() + (Latencies.of(operation) > 1 ? ":" + Latencies.of(operation) : ""),
                            activity != null && activity.ofOperation(unit.name(), operation.name()) == 0))
                    .toList();
            boxes.add(new Box(
                    unit.name(),
                    false,
                    words,
                    pins(unit.ports(), sockets),
                    activity == null ? 0 : activity.ofUnit(unit.name())));
        }
        for (RegisterFile file : machine.registerFiles()) {
            boxes.add(ofRegisters(file.name(), file.size(), file.width(), pins(file.ports(), sockets), activity));
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            boxes.add(ofRegisters(unit.name(), unit.size(), unit.width(), pins(unit.ports(), sockets), activity));
        }
        return boxes;
    }

    private static Box ofRegisters(String name, int size, int width, List<Pin> pins, @Nullable Activity activity) {
        double use = activity == null
                ? 0
                : pins.stream()
                        .mapToDouble(pin -> activity.ofSocket(pin.socket().name()))
                        .average()
                        .orElse(0);
        return new Box(name, true, List.of(new Word(size + "\u00d7" + width, false)), pins, use);
    }

    private static List<Pin> pins(List<Port> ports, Map<String, Socket> sockets) {
        return ports.stream()
                .flatMap(port -> Ports.sockets(port).map(socket -> new Pin(port, requireNonNull(sockets.get(socket)))))
                .toList();
    }

    /** The words in lines of at most so many characters, with a space between two. */
    List<List<Word>> lines(int characters) {
        List<List<Word>> lines = new ArrayList<>();
        int room = 0;
        for (Word word : words) {
            if (word.text().length() > room) {
                lines.add(new ArrayList<>());
                room = characters;
            }
            lines.get(lines.size() - 1).add(word);
            room -= word.text().length() + 1;
        }
        return lines;
    }
}
