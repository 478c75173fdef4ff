package convoy.backend.plugin;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Checks that a machine has the parts that any C program needs. */
final class StructureCheck {
    private StructureCheck() {}

    static List<String> problems(Machine machine) {
        List<String> problems = new ArrayList<>();
        ControlUnit control = machine.controlUnit();
        if (control == null) {
            problems.add(
                    "machine: it has no control unit; add a <global-control-unit> with the operations jump and call");
        } else {
            String place = "control unit " + control.unit().name() + ": ";
            if (machine.codeSpace().isEmpty()) {
                problems.add(
                        place + "it has no instruction address space; add an <address-space> and name it in the unit");
            }
            if (control.unit().ports().stream().noneMatch(Port::triggers)) {
                problems.add(
                        place + "it has no PC port; add a triggering port and bind the target of jump and call to it");
            }
            if (control.specialPorts().stream().noneMatch(port -> port.name().equals(control.returnAddressPort()))) {
                problems.add(
                        place + "it has no return-address port; add a <special-port> and name it in <return-address>");
            }
        }
        if (machine.buses().isEmpty()) {
            problems.add("machine: it has no bus; add one and connect the units and a register file to it");
        }
        if (machine.wordBits() == Long.SIZE && !machine.littleEndian()) {
            problems.add("machine: a 64-bit machine must be little-endian; add <little-endian/>");
        }
        if (machine.templates().stream().noneMatch(template -> template.slots().isEmpty())) {
            problems.add("machine: every instruction template carries a long immediate; add a template with no slots");
        }
        AddressSpace data = machine.dataSpace(0).orElse(null);
        if (data == null) {
            problems.add(
                    machine.dataSpaces().isEmpty()
                            ? "machine: it has no data address space that a load-store unit names; add what is missing"
                            : "address spaces "
                                    + machine.dataSpaces().stream()
                                            .map(AddressSpace::name)
                                            .collect(Collectors.joining(", "))
                                    + ": none is the default; give the one for the stack the <numerical-id> 0");
        }
        for (AddressSpace space : machine.dataSpaces()) {
            checkSpace(machine, space, space.equals(data), problems);
        }
        for (FunctionUnit unit : new MachineIndex(machine).units()) {
            List<String> triggers =
                    unit.ports().stream().filter(Port::triggers).map(Port::name).toList();
            if (triggers.size() > 1) {
                problems.add("unit " + unit.name() + ": it has the trigger ports " + String.join(" and ", triggers)
                        + ", but a unit can have only one; remove <triggers/> from the others");
            }
        }
        return problems;
    }

    /** C can put objects in any space that has a number. One without is reached by operation macros alone. */
    private static void checkSpace(Machine machine, AddressSpace space, boolean isDefault, List<String> problems) {
        if (!isDefault && space.ids().isEmpty()) {
            return;
        }
        String place = "address space " + space.name() + ": ";
        String otherwise = isDefault ? "" : ", or remove its <numerical-id> to keep C's objects out of it";
        if (space.width() != Byte.SIZE) {
            problems.add(place + "its width is " + space.width() + " bits, but C addresses bytes; make the width 8"
                    + otherwise);
        }
        if (machine.codeSpace().filter(space::equals).isPresent()) {
            problems.add(place + "it holds both instructions and data, which would overlap; give the control unit a"
                    + " space of its own" + otherwise);
        }
        for (int id : space.ids()) {
            machine.dataSpace(id)
                    .filter(first -> !first.equals(space))
                    .ifPresent(first -> problems.add(place + "its numerical id " + id + " is also that of "
                            + first.name() + "; give each space an id of its own"));
        }
    }
}
