package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Adds and removes buses so that every move that was possible stays possible. */
public final class Buses {
    private Buses() {}

    /** Adds a bus that reaches every socket, with all the machine's guards and its widest short immediate. */
    public static Machine add(Machine machine, String name) {
        Draft draft = new Draft(machine);
        PartNames.requireFree(name, draft.slotNames());
        Bus all = machine.buses().stream()
                .reduce(Buses::merged)
                .orElseGet(() -> plain(name, machine.wordBits(), Integer.SIZE));
        draft.buses.add(Draft.copy(all, name, all.guards()));
        machine.sockets().stream()
                .filter(socket -> socket.direction() != Socket.Direction.UNCONNECTED)
                .forEach(socket -> draft.connect(socket.name(), List.of(name)));
        return draft.finish();
    }

    /** The first of {@code B0}, {@code B1} and so on that is not taken. */
    public static String freeName(Machine machine) {
        List<String> taken = new Draft(machine).slotNames();
        int number = 0;
        while (taken.contains("B" + number)) {
            number++;
        }
        return "B" + number;
    }

    /** Adds a bus with the connections, guards and short immediate of another. */
    public static Machine addCopy(Machine machine, String name, String model) {
        Draft draft = new Draft(machine);
        PartNames.requireFree(name, draft.slotNames());
        Bus bus = PartNames.find(model, machine.buses(), Bus::name, "bus");
        draft.buses.add(Draft.copy(bus, name, bus.guards()));
        Ports.socketsOn(machine, model).forEach(socket -> draft.connect(socket, List.of(name)));
        return draft.finish();
    }

    /** Merges the bus into the one that is most like it. */
    public static Machine remove(Machine machine, String name) {
        Bus gone = PartNames.find(name, machine.buses(), Bus::name, "bus");
        Set<String> sockets = Ports.socketsOn(machine, name);
        Bus heir = machine.buses().stream()
                .filter(bus -> !bus.equals(gone))
                .max(Comparator.<Bus>comparingDouble(bus -> similarity(sockets, Ports.socketsOn(machine, bus.name())))
                        .thenComparing(bus -> bus.immediateWidth() >= gone.immediateWidth())
                        .thenComparing(machine.buses()::indexOf))
                .orElseThrow(() -> new ConvoyException(name + " is the only bus"));
        return merge(machine, heir, gone);
    }

    /** Adds copies of the buses in turn, or merges the most similar ones. */
    public static Machine setCount(Machine machine, int count) {
        Machine result = machine;
        while (result.buses().size() > count) {
            result = mergeMostSimilar(result);
        }
        for (int next = 0; result.buses().size() < count; next++) {
            String model = machine.buses().get(next % machine.buses().size()).name();
            result = addCopy(result, Draft.freshName(model, new Draft(result).slotNames()), model);
        }
        return result;
    }

    /** A bus without guards, whose immediates are signed. */
    static Bus plain(String name, int width, int immediateWidth) {
        return new Bus(name, width, List.of(), true, false, List.of("seg1"), immediateWidth, true);
    }

    private static Machine mergeMostSimilar(Machine machine) {
        List<Bus> buses = machine.buses();
        List<Set<String>> sockets =
                buses.stream().map(bus -> Ports.socketsOn(machine, bus.name())).toList();
        int kept = 0;
        int gone = 1;
        double best = 0;
        for (int first = 0; first < buses.size(); first++) {
            for (int second = first + 1; second < buses.size(); second++) {
                double similarity = similarity(sockets.get(first), sockets.get(second));
                // Among equals, the last bus goes.
                if (similarity >= best) {
                    best = similarity;
                    kept = first;
                    gone = second;
                }
            }
        }
        return merge(machine, buses.get(kept), buses.get(gone));
    }

    /** The Jaccard index of two buses' sockets. */
    private static double similarity(Set<String> first, Set<String> second) {
        long shared = first.stream().filter(second::contains).count();
        return (double) shared / Math.max(1, first.size() + second.size() - shared);
    }

    private static Machine merge(Machine machine, Bus into, Bus from) {
        Draft draft = new Draft(machine);
        draft.buses.set(draft.buses.indexOf(into), merged(into, from));
        draft.buses.remove(from);
        Ports.socketsOn(machine, from.name()).forEach(socket -> draft.connect(socket, List.of(into.name())));
        draft.templates.replaceAll(template -> moveSlot(template, from.name(), into.name()));
        return draft.finish();
    }

    private static Bus merged(Bus into, Bus from) {
        Bus widerImmediate = from.immediateWidth() > into.immediateWidth() ? from : into;
        return new Bus(
                into.name(),
                Math.max(into.width(), from.width()),
                Stream.concat(into.guards().stream(), from.guards().stream())
                        .distinct()
                        .toList(),
                into.hasAlwaysTrueGuard()
                        || from.hasAlwaysTrueGuard()
                        || into.guards().isEmpty() != from.guards().isEmpty(),
                into.hasAlwaysFalseGuard() || from.hasAlwaysFalseGuard(),
                into.segments(),
                widerImmediate.immediateWidth(),
                widerImmediate.signExtendsImmediates());
    }

    /** A long immediate keeps its bits, unless the remaining bus already carries another unit's. */
    private static Template moveSlot(Template template, String from, String into) {
        Map<String, Template.Slot> slots = new LinkedHashMap<>();
        for (Template.Slot slot : template.slots()) {
            String name = slot.name().equals(from) ? into : slot.name();
            slots.merge(
                    name,
                    new Template.Slot(name, slot.width(), slot.immediateUnit()),
                    (first, second) -> first.immediateUnit().equals(second.immediateUnit())
                            ? new Template.Slot(name, first.width() + second.width(), first.immediateUnit())
                            : first);
        }
        return new Template(template.name(), List.copyOf(slots.values()));
    }
}
