package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.sim.MachineState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The registers, ports and buses as text, named as the assembler names them. */
record ProcessorView(ProgramIndex index, MachineState state, boolean hexadecimal) {
    Map<String, String> counters() {
        Map<String, String> counters = new LinkedHashMap<>();
        counters.put("cycle", Long.toString(state.cycle()));
        counters.put("pc", number(state.pc()));
        return counters;
    }

    /** One for each register file, immediate unit and function unit, and one for the buses. */
    Map<String, Map<String, String>> groups() {
        Map<String, Map<String, String>> groups = new LinkedHashMap<>();
        state.terminals().forEach((terminal, value) -> {
            String name = Notation.of(terminal);
            groups.computeIfAbsent(name.substring(0, name.lastIndexOf('.')), unused -> new LinkedHashMap<>())
                    .put(name, number(value));
        });
        Map<String, String> buses = groups.computeIfAbsent("buses", unused -> new LinkedHashMap<>());
        index.machine.buses().forEach(bus -> buses.put(bus.name(), "idle"));
        for (Move move : index.moves(state.pc())) {
            OptionalLong value = state.transported(move);
            buses.put(
                    index.machine.buses().get(move.bus()).name(),
                    (value.isPresent() ? number(value.getAsLong()) : "squashed") + " (" + Notation.of(move) + ")");
        }
        return groups;
    }

    String find(String name) {
        return Stream.concat(Stream.of(counters()), groups().values().stream())
                .flatMap(group -> Stream.ofNullable(group.get(name)))
                .findFirst()
                .orElseThrow(() -> new ConvoyException("the machine has no register, port or bus '" + name + "'"));
    }

    private String number(long value) {
        return hexadecimal ? Addresses.hex(value) : Long.toUnsignedString(value);
    }
}
