package convoy.explore.machine;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import java.util.List;
import java.util.function.Predicate;

/** Changes how instructions carry constants. */
public final class Immediates {
    /** The template of an instruction without a long immediate, as the ADF reader names it where none is declared. */
    static final Template PLAIN = new Template("no_limm", List.of());

    private Immediates() {}

    /** Sets the width of the chosen buses' short immediates. One that was absent or filled its bus becomes signed. */
    public static Machine setShort(Machine machine, Predicate<Bus> chosen, int bits) {
        Draft draft = new Draft(machine);
        draft.buses.replaceAll(
                bus -> chosen.test(bus) && bits != bus.immediateWidth() ? withImmediate(bus, bits) : bus);
        return draft.finish();
    }

    private static Bus withImmediate(Bus bus, int bits) {
        if (bits > bus.width()) {
            throw new ConvoyException("the bus " + bus.name() + " has only " + bus.width() + " bits");
        }
        return new Bus(
                bus.name(),
                bus.width(),
                bus.guards(),
                bus.hasAlwaysTrueGuard(),
                bus.hasAlwaysFalseGuard(),
                bus.segments(),
                bits,
                bus.signExtendsImmediates() || bus.immediateWidth() == 0 || bus.immediateWidth() == bus.width());
    }

    /**
     * Gives each immediate unit so many registers, or with 0 removes them all. A machine without one gets one, whose
     * 32 bits take the place of the moves on the last two buses, or on the last one if that would leave none.
     */
    public static Machine setLong(Machine machine, int registers) {
        Draft draft = new Draft(machine);
        if (registers == 0) {
            machine.immediateUnits().forEach(unit -> remove(draft, unit));
        } else if (machine.immediateUnits().isEmpty()) {
            List<String> buses = machine.buses().stream().map(Bus::name).toList();
            List<String> slots = buses.subList(Math.max(0, buses.size() - (buses.size() > 2 ? 2 : 1)), buses.size());
            return addLong(
                    machine,
                    Draft.freeName("imm", draft.componentNames()),
                    registers,
                    slots,
                    Integer.SIZE / Math.max(1, slots.size()));
        } else {
            draft.immediateUnits.replaceAll(
                    unit -> new ImmediateUnit(unit.name(), registers, unit.width(), unit.signExtends(), unit.ports()));
        }
        return draft.finish();
    }

    /**
     * Adds a signed immediate unit that every bus can read, and a template that writes it.
     *
     * @param slots the buses whose fields carry the constant; any other name is an immediate slot, which is added
     */
    public static Machine addLong(Machine machine, String name, int registers, List<String> slots, int bitsEach) {
        Draft draft = new Draft(machine);
        PartNames.requireFree(name, draft.componentNames());
        int word = machine.wordBits();
        Port port = draft.newPort(name, "r1", Socket.Direction.OUTPUT, word, draft.busesCarrying(word));
        draft.immediateUnits.add(new ImmediateUnit(name, registers, word, true, List.of(port)));
        slots.stream().filter(slot -> !draft.slotNames().contains(slot)).forEach(draft.immediateSlots::add);
        draft.templates.add(new Template(
                Draft.freeName(
                        "limm", machine.templates().stream().map(Template::name).toList()),
                slots.stream()
                        .map(slot -> new Template.Slot(slot, bitsEach, name))
                        .toList()));
        return draft.finish();
    }

    /** Also removes the templates and immediate slots that served only this unit. */
    static void remove(Draft draft, ImmediateUnit unit) {
        draft.immediateUnits.remove(unit);
        Predicate<Template.Slot> writesIt = slot -> slot.immediateUnit().equals(unit.name());
        draft.templates.removeIf(template ->
                !template.slots().isEmpty() && template.slots().stream().allMatch(writesIt));
        draft.templates.replaceAll(template -> new Template(
                template.name(),
                template.slots().stream().filter(writesIt.negate()).toList()));
        draft.immediateSlots.retainAll(draft.templates.stream()
                .flatMap(template -> template.slots().stream())
                .map(Template.Slot::name)
                .toList());
        if (draft.immediateUnits.isEmpty()) {
            draft.templates.clear();
            draft.templates.add(PLAIN);
        }
    }
}
