package convoy.explore.machine;

import static convoy.common.Plurals.count;

import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says in words how one machine differs from another. */
public final class Differences {
    private Differences() {}

    /** A line for each part that was added, changed or removed. */
    public static List<String> between(Machine before, Machine after) {
        Map<String, String> old = parts(before);
        Map<String, String> now = parts(after);
        List<String> lines = new ArrayList<>();
        now.forEach((part, description) -> {
            if (!description.equals(old.get(part))) {
                lines.add((old.containsKey(part) ? "changed " : "added ")
                        + part
                        + (description.isEmpty() ? "" : ": " + description));
            }
        });
        old.keySet().stream().filter(part -> !now.containsKey(part)).forEach(part -> lines.add("removed " + part));
        return lines;
    }

    private static Map<String, String> parts(Machine machine) {
        Map<String, String> parts = new LinkedHashMap<>();
        for (FunctionUnit unit : Ports.units(machine)) {
            parts.put("unit " + unit.name(), count(unit.ports().size(), "port"));
            for (UnitOperation operation : unit.operations()) {
                int latency = Latencies.of(operation);
                parts.put(
                        "operation " + unit.name() + "." + operation.name(), latency == 0 ? "" : "latency " + latency);
            }
        }
        for (RegisterFile file : machine.registerFiles()) {
            parts.put(
                    "register file " + file.name(),
                    registers(file.size(), file.width()) + ", "
                            + count(
                                    Ports.sockets(file.ports(), Socket.Direction.OUTPUT)
                                            .size(),
                                    "read port") + ", "
                            + count(
                                    Ports.sockets(file.ports(), Socket.Direction.INPUT)
                                            .size(),
                                    "write port"));
        }
        machine.immediateUnits()
                .forEach(unit -> parts.put("immediate unit " + unit.name(), registers(unit.size(), unit.width())));
        for (Bus bus : machine.buses()) {
            parts.put(
                    "bus " + bus.name(),
                    "immediates of " + count(bus.immediateWidth(), "bit") + ", "
                            + count(bus.guards().size(), "guard"));
        }
        return parts;
    }

    private static String registers(int size, int width) {
        return count(size, "register") + " of " + count(width, "bit");
    }
}
