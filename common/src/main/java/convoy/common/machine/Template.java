package convoy.common.machine;

import java.util.List;

/** An instruction format. Templates of one name in several immediate units are merged; no slots means no immediate. */
public record Template(String name, List<Slot> slots) {
    /** Bits of a bus's or an immediate slot's field that go to an immediate unit, most significant slot first. */
    public record Slot(String name, int width, String immediateUnit) {}
}
