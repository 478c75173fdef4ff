package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Adds, removes and resizes register files. */
public final class RegisterFiles {
    public static final int MAX_SIZE = 1 << 16;

    private RegisterFiles() {}

    /**
     * Adds a file with a read port and a write port. Each is on every bus that a file of its width is on in that
     * direction, so that the new file serves all units. The registers of a file of one bit become guards.
     */
    public static Machine add(Machine machine, String name, int size, int width) {
        Draft draft = new Draft(machine);
        PartNames.requireFree(name, draft.componentNames());
        if (size < 1 || size > MAX_SIZE || width < 1 || width > machine.wordBits()) {
            throw new ConvoyException(
                    "a file has 1 to " + MAX_SIZE + " registers of 1 to " + machine.wordBits() + " bits");
        }
        List<Port> ports = new ArrayList<>();
        for (Socket.Direction direction : List.of(Socket.Direction.OUTPUT, Socket.Direction.INPUT)) {
            List<String> buses = draft.busesOf(portsOfWidth(draft, width), direction);
            ports.add(draft.newPort(
                    name,
                    direction == Socket.Direction.OUTPUT ? "r1" : "w1",
                    direction,
                    width,
                    buses.isEmpty() ? draft.busesCarrying(width) : buses));
        }
        draft.files.add(new RegisterFile(name, RegisterFile.Type.NORMAL, size, width, 0, List.copyOf(ports), false));
        return width == 1 ? Guards.offer(draft.finish(), name, 0) : draft.finish();
    }

    /** Removes a file and its guards. A bus on which it was the only file of its width is given another. */
    public static Machine remove(Machine machine, String name) {
        RegisterFile file = PartNames.find(name, machine.registerFiles(), RegisterFile::name, "register file");
        Draft draft = new Draft(machine);
        draft.files.remove(file);
        List<Port> others = portsOfWidth(draft, file.width());
        for (Socket.Direction direction : List.of(Socket.Direction.OUTPUT, Socket.Direction.INPUT)) {
            List<String> orphans = new ArrayList<>(draft.busesOf(file.ports(), direction));
            orphans.removeAll(draft.busesOf(others, direction));
            Ports.sockets(others, direction).stream().findFirst().ifPresent(heir -> draft.connect(heir, orphans));
        }
        return draft.finish();
    }

    private static List<Port> portsOfWidth(Draft draft, int width) {
        return draft.files.stream()
                .filter(file -> file.allocatable() && file.width() == width)
                .flatMap(file -> file.ports().stream())
                .toList();
    }

    public static Machine setSize(Machine machine, Predicate<RegisterFile> chosen, int size) {
        Draft draft = new Draft(machine);
        draft.files.replaceAll(file -> chosen.test(file) ? Draft.copy(file, file.name(), size, file.ports()) : file);
        return draft.finish();
    }

    /** Gives register files so many read or write ports. A port that goes leaves its buses to one that stays. */
    public static Machine setPorts(
            Machine machine, Predicate<RegisterFile> chosen, Socket.Direction direction, int count) {
        Draft draft = new Draft(machine);
        for (RegisterFile file : machine.registerFiles()) {
            List<String> sockets = Ports.sockets(file.ports(), direction);
            if (!chosen.test(file) || sockets.isEmpty()) {
                continue;
            }
            List<Port> ports = new ArrayList<>(file.ports());
            for (int i = sockets.size(); i < count; i++) {
                String model = sockets.get(i % sockets.size());
                Port port = ports.stream()
                        .filter(each -> Ports.sockets(each).anyMatch(model::equals))
                        .findFirst()
                        .orElseThrow();
                String name = nextName(port, ports);
                ports.add(draft.newPort(
                        file.name(),
                        name,
                        direction,
                        file.width(),
                        draft.socket(model).buses()));
            }
            for (int i = count; i < sockets.size(); i++) {
                String gone = sockets.get(i);
                draft.connect(sockets.get(i % count), draft.socket(gone).buses());
                ports.replaceAll(
                        port -> Ports.rewired(port, port.name(), socket -> socket.equals(gone) ? null : socket));
            }
            ports.removeIf(port -> Ports.sockets(port).findAny().isEmpty());
            draft.setPorts(file, List.copyOf(ports));
        }
        return draft.finish();
    }

    /** After {@code r1} comes {@code r2}, and after {@code rd} comes {@code rd2}. */
    private static String nextName(Port model, List<Port> ports) {
        String stem = model.name().replaceFirst("\\d+$", "");
        return IntStream.iterate(2, number -> number + 1)
                .mapToObj(number -> stem + number)
                .filter(name -> ports.stream().noneMatch(port -> port.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }
}
