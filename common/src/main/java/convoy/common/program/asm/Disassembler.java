package convoy.common.program.asm;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a program as text that assembles back to it. Names that the syntax cannot hold are respelt. */
public final class Disassembler {
    private static final int UNITS_PER_LINE = 16;

    private final Program program;
    private final Machine machine;
    private final MachineIndex index;
    private final String codeSpace;
    private final Map<String, TreeMap<Long, List<String>>> labels = new HashMap<>();
    private final Set<String> taken = new HashSet<>(Set.of("CODE", "DATA", "DA"));
    private final List<String> globals = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    private Disassembler(Program program, Machine machine) {
        this.program = program;
        this.machine = machine;
        index = new MachineIndex(machine);
        codeSpace = machine.codeSpace().map(AddressSpace::name).orElse("");
    }

    public static String disassemble(Program program, Machine machine) {
        return new Disassembler(program, machine).text();
    }

    /** One instruction by itself, with numbers for its addresses. */
    public static String instruction(Instruction instruction, Machine machine) {
        Program empty = new Program(List.of(), List.of(), List.of(), List.of(), List.of(), null);
        return new Disassembler(empty, machine).instruction(0, instruction);
    }

    private String text() {
        nameAddresses();
        program.data().forEach(this::section);
        text.append("CODE ;\n");
        Map<Integer, List<Program.CodeLabel>> procedures =
                program.procedures().stream().collect(Collectors.groupingBy(Program.CodeLabel::address));
        for (int address = 0; address < program.instructions().size(); address++) {
            for (Program.CodeLabel procedure : procedures.getOrDefault(address, List.of())) {
                text.append("\n:procedure ").append(spelling(procedure.name())).append(" ;\n");
            }
            printLabels(codeSpace, address);
            line(address, program.instructions().get(address));
        }
        globals.forEach(name -> text.append(":global ").append(name).append(" ;\n"));
        return text.toString();
    }

    private void nameAddresses() {
        program.codeLabels().forEach(label -> globals.add(label(codeSpace, label.address(), label.name())));
        for (Program.DataLabel label : program.dataLabels()) {
            if (program.data().stream()
                    .anyMatch(section -> section.space().equals(label.space())
                            && label.address() >= section.start()
                            && label.address() < section.start() + section.length())) {
                String name = label(label.space(), label.address(), label.name());
                if (label.global()) {
                    globals.add(name);
                }
            }
        }
        program.procedures().forEach(procedure -> ensureLabel(codeSpace, procedure.address(), procedure.name()));
        program.data().stream()
                .filter(section -> section.length() > 0)
                .forEach(section -> ensureLabel(section.space(), section.start(), "D" + section.start()));
        for (Instruction instruction : program.instructions()) {
            for (Move move : instruction.moves()) {
                if (move.source() instanceof Terminal.ShortImmediate immediate) {
                    nameTarget(immediate.value());
                }
            }
            instruction.immediates().forEach(immediate -> nameTarget(immediate.value()));
        }
    }

    private void nameTarget(Constant constant) {
        if (constant instanceof Constant.Address address
                && address.space().equals(codeSpace)
                && address.value() >= 0
                && address.value() < program.instructions().size()) {
            ensureLabel(codeSpace, address.value(), "L" + address.value());
        }
    }

    private NavigableMap<Long, List<String>> labelsOf(String space) {
        return labels.computeIfAbsent(space, key -> new TreeMap<>());
    }

    private void ensureLabel(String space, long address, String wanted) {
        if (!labelsOf(space).containsKey(address)) {
            label(space, address, wanted);
        }
    }

    private String label(String space, long address, String wanted) {
        String name = spelling(wanted);
        while (!taken.add(name)) {
            name += "_" + taken.size();
        }
        labelsOf(space).computeIfAbsent(address, key -> new ArrayList<>()).add(name);
        return name;
    }

    private static String spelling(String name) {
        return name.replaceAll("\\W|^(?=\\d|$)", "_");
    }

    private void printLabels(String space, long address) {
        labelsOf(space)
                .getOrDefault(address, List.of())
                .forEach(name -> text.append(name).append(":\n"));
    }

    private String constant(Constant constant) {
        if (constant instanceof Constant.Address address) {
            Map.Entry<Long, List<String>> base = labelsOf(address.space()).floorEntry(address.value());
            if (base != null) {
                return base.getValue().get(0)
                        + (base.getKey() == address.value() ? "" : "+" + (address.value() - base.getKey()));
            }
        }
        return Notation.of(constant);
    }

    private void line(int address, Instruction instruction) {
        text.append("    ")
                .append(instruction(address, instruction))
                .append(" ;  # @")
                .append(address);
        instruction.moves().stream()
                .flatMap(move -> Stream.ofNullable(move.line()))
                .map(line -> " " + line.file().replaceAll("\\p{Cntrl}", "?") + ":" + line.line())
                .distinct()
                .forEach(text::append);
        text.append('\n');
    }

    private String instruction(int address, Instruction instruction) {
        String[] slots = new String[machine.buses().size()];
        for (Move move : instruction.moves()) {
            if (slots[move.bus()] != null) {
                throw new ConvoyException("instruction " + address + " has two moves on one bus");
            }
            Guard guard = move.guard();
            slots[move.bus()] = (guard == null ? "" : Notation.of(guard) + " ") + terminal(move.source()) + " -> "
                    + terminal(move.destination())
                    + (move.isReturn() ? " {0x" + Long.toHexString(InstructionParser.RETURN_ANNOTATION) + "}" : "");
        }
        StringBuilder moves = new StringBuilder(
                Arrays.stream(slots).map(slot -> Objects.toString(slot, "...")).collect(Collectors.joining(", ")));
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            moves.append(" [")
                    .append(Notation.of(immediate.destination()))
                    .append('=')
                    .append(longImmediate(immediate))
                    .append(']');
        }
        return moves.toString();
    }

    private String longImmediate(Instruction.LongImmediate immediate) {
        String value = constant(immediate.value());
        ImmediateUnit unit = index.immediateUnit(immediate.destination().unit());
        boolean needsSign = unit != null
                && Character.isDigit(value.charAt(0))
                && InstructionParser.changesSign(Bits.valueOf(immediate.value()), unit);
        return needsSign ? "+" + value : value;
    }

    private String terminal(Terminal terminal) {
        if (terminal instanceof Terminal.UnitPort port && port.operation() != null) {
            UnitOperation operation = index.operation(port.unit(), port.operation());
            for (UnitOperation.Binding binding :
                    operation == null ? List.<UnitOperation.Binding>of() : operation.bindings()) {
                if (binding.port().equals(port.port())) {
                    return port.unit() + "." + port.operation() + "." + binding.operand();
                }
            }
        }
        return terminal instanceof Terminal.ShortImmediate immediate
                ? constant(immediate.value())
                : Notation.of(terminal);
    }

    private void section(Program.DataSection section) {
        AddressSpace space = machine.addressSpace(section.space()).orElseThrow();
        TreeMap<Long, Program.DataRelocation> fields = new TreeMap<>();
        section.relocations().forEach(field -> fields.put(field.offset(), field));
        text.append("DATA ")
                .append(space.name())
                .append(' ')
                .append(section.start())
                .append(" ;\n");
        long offset = 0;
        while (offset < section.length()) {
            printLabels(space.name(), section.start() + offset);
            Long nextLabel = labelsOf(space.name()).higherKey(section.start() + offset);
            long end = nextLabel == null ? section.length() : Math.min(section.length(), nextLabel - section.start());
            Program.DataRelocation field = fields.get(offset);
            StringBuilder values = new StringBuilder();
            if (field != null && offset + field.length() <= end) {
                end = offset + field.length();
                long address = section.valueAt(offset, field.length(), space, machine.littleEndian());
                values.append(' ')
                        .append(field.length())
                        .append(':')
                        .append(constant(new Constant.Address(address, field.targetSpace())));
            } else if (section.image() != null) {
                end = Math.min(
                        Math.min(end, offset + UNITS_PER_LINE),
                        Objects.requireNonNullElse(fields.higherKey(offset), end));
                for (long unit = offset; unit < end; unit++) {
                    values.append(" 1:0x").append(Long.toHexString(section.valueAt(unit, 1, space, false)));
                }
            }
            text.append("    DA ").append(end - offset).append(values).append(" ;\n");
            offset = end;
        }
        text.append('\n');
    }
}
