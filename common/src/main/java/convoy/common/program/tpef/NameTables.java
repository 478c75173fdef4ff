package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The string and machine-resource sections, which grow as the writer names things. */
final class NameTables {
    private record Resource(int kind, String name) {}

    final Output strings = new Output();
    final Output resources = new Output();
    private final Map<String, Integer> offsets = new HashMap<>();
    private final Map<Resource, Integer> ids = new HashMap<>();
    private final int[] lastId = new int[Tpef.PORT + 1];

    NameTables(Machine machine) {
        string("");
        machine.buses().forEach(bus -> resource(Tpef.BUS, bus.name()));
    }

    int string(String text) {
        return offsets.computeIfAbsent(text, key -> {
            int offset = strings.size();
            strings.append(text.getBytes(StandardCharsets.UTF_8));
            strings.u8(0);
            return offset;
        });
    }

    int resource(int kind, String name) {
        return ids.computeIfAbsent(new Resource(kind, name), key -> {
            int id = ++lastId[kind == Tpef.SPECIAL_PORT || kind == Tpef.PORT ? Tpef.OPERAND : kind];
            if (kind == Tpef.REGISTER_FILE && (id & 0x80) != 0) {
                // Bit 7 marks the registers of unscheduled code.
                id += 0x80;
                lastId[kind] = id;
            }
            if (id > (kind == Tpef.IMMEDIATE_UNIT ? 0xFF : 0xFFFF)) {
                throw new ConvoyException("TPEF has no number left for '" + name + "': too many of its kind");
            }
            resources.u16(id);
            resources.u8(kind);
            resources.u32(string(name));
            resources.u32(0);
            return id;
        });
    }
}
