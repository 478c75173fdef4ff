package convoy.explore.machine;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Changes the number of buses so that every move that was possible stays possible. */
public final class BusCount {
    private BusCount() {}

    /** Adds copies of the buses in turn, or merges the most similar ones. */
    public static Machine set(Machine machine, int count) {
        Machine result = machine;
        while (result.buses().size() > count) {
            result = mergeMostSimilar(result);
        }
        Draft draft = new Draft(result);
        for (int next = 0; draft.buses.size() < count; next++) {
            Bus model = machine.buses().get(next % machine.buses().size());
            List<String> taken = new ArrayList<>(draft.immediateSlots);
            draft.buses.forEach(bus -> taken.add(bus.name()));
            String name = Draft.freshName(model.name(), taken);
            draft.buses.add(Draft.copy(model, name, model.guards()));
            Ports.socketsOn(machine, model.name()).forEach(socket -> draft.connect(socket, List.of(name)));
        }
        return draft.finish();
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
                long shared = sockets.get(first).stream()
                        .filter(sockets.get(second)::contains)
                        .count();
                double similarity = (double) shared
                        / Math.max(
                                1,
                                sockets.get(first).size() + sockets.get(second).size() - shared);
                // Among equals, the last bus goes.
                if (similarity >= best) {
                    best = similarity;
                    kept = first;
                    gone = second;
                }
            }
        }
        Bus into = buses.get(kept);
        Bus from = buses.get(gone);
        Draft draft = new Draft(machine);
        draft.buses.set(kept, merged(into, from));
        draft.buses.remove(gone);
        sockets.get(gone).forEach(socket -> draft.connect(socket, List.of(into.name())));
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
