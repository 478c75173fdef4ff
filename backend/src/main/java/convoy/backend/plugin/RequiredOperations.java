package convoy.backend.plugin;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.Machine;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Checks for the few operations from which the legalizer can build all the others. */
final class RequiredOperations {
    private final Machine machine;
    private final Bank[] banks;
    private final List<Implementation> usable;
    private final Map<String, String> obstacles;
    private final Set<String> problems = new LinkedHashSet<>();

    RequiredOperations(Machine machine, Bank[] banks, List<Implementation> usable, Map<String, String> obstacles) {
        this.machine = machine;
        this.banks = banks;
        this.usable = usable;
        this.obstacles = obstacles;
    }

    Set<String> problems() {
        OperationNames names = OperationNames.of(machine);
        UnaryOperator<List<String>> words =
                list -> list.stream().map(names::word).toList();
        require("addition", "", words.apply(List.of("add")));
        require("subtraction", "", words.apply(List.of("sub", "xor")));
        require("bitwise logic", "", words.apply(List.of("and", "ior")));
        require("ordered comparison", "", words.apply(List.of("gt", "gtu", "lt", "ltu", "ge", "geu", "le", "leu")));
        require(
                "shifting right",
                "",
                List.of(
                        names.word("shru"),
                        names.word("shr"),
                        names.fixedShift("shru", 1),
                        names.fixedShift("shr", 1)));
        machine.dataSpace(0).ifPresent(space -> {
            int bytes = machine.wordBits() / Byte.SIZE;
            List<String> loads = bytes == Integer.BYTES && machine.littleEndian()
                    ? List.of(names.load(bytes, true), names.load(bytes, false))
                    : List.of(names.load(bytes, true));
            String where =
                    " in the " + (machine.littleEndian() ? "little" : "big") + "-endian address space " + space.name();
            require("loading a word" + where, space.name(), loads);
            require("storing a word" + where, space.name(), List.of(names.store(bytes)));
        });
        ControlUnit control = machine.controlUnit();
        if (control != null) {
            require("jumping in the control unit " + control.unit().name(), "", List.of("jump"));
            require("calling in the control unit " + control.unit().name(), "", List.of("call", "callr", "calla"));
        }
        // A unit that nothing can drive is a mistake even if its operations could be emulated.
        obstacles.forEach((operation, obstacle) -> {
            if (obstacle.startsWith("port ")
                    && usable.stream().noneMatch(each -> each.operation().equals(operation))) {
                problems.add(obstacle);
            }
        });
        return problems;
    }

    private void require(String purpose, String space, List<String> alternatives) {
        List<Implementation> found = usable.stream()
                .filter(each ->
                        alternatives.contains(each.operation()) && (space.isEmpty() || space.equals(each.space())))
                .toList();
        if (found.stream().anyMatch(Implementation::fullWidth)) {
            return;
        }
        String obstacle = alternatives.stream()
                .map(obstacles::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (!found.isEmpty()) {
            problems.add(found.get(0).describeNarrowPorts(banks, machine.wordBits()));
        } else if (obstacle != null) {
            problems.add(obstacle);
        } else {
            problems.add("operation " + alternatives.get(0) + ": no unit can run it, and " + purpose
                    + " cannot be emulated; add " + String.join(" or ", alternatives) + " to a unit");
        }
    }
}
