package convoy.common.program.asm;

import convoy.common.ConvoyException;
import convoy.common.io.Tokens;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import convoy.common.program.legality.Legality;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Assembles text in two passes: the first finds the labels, and the second uses them. */
public final class Assembler {
    private static final Pattern TOKEN = Pattern.compile("\\w++|->|\\.\\.\\.");
    private static final Pattern BLANK = Pattern.compile("[\\s\\uFEFF]++|#[^\\r\\n]*+");

    /**
     * Instructions to be placed inside a procedure. Each label that they use is a {@link Constant.Reference} as wide
     * as a word, for the caller to resolve or narrow.
     *
     * @param labels the offset of each label that the text defines
     */
    public record Fragment(List<Instruction> instructions, Map<String, Integer> labels) {}

    private final Machine machine;
    private final Tokens tokens;
    private final InstructionParser parser;
    private final DataParser data;
    private final @Nullable Legality legality;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Program.CodeLabel> procedures = new ArrayList<>();
    private final Map<String, Constant.Address> labels = new LinkedHashMap<>();
    private final Set<String> codeLabels = new HashSet<>();
    private final Set<String> globals = new HashSet<>();
    private @Nullable AddressSpace dataSpace;

    /** How one pass treats a label that the text uses; null if the label is unknown. */
    private interface Lookup {
        @Nullable
        Constant find(String label, long offset);
    }

    private Assembler(String name, String text, Machine machine, @Nullable Legality legality, Lookup lookup) {
        this.machine = machine;
        this.legality = legality;
        Tokens input = new Tokens(
                text, TOKEN, BLANK, (line, problem) -> new ConvoyException(name + ":" + line + ": " + problem));
        tokens = input;
        parser = new InstructionParser(new MachineIndex(machine), input, (label, offset) -> {
            Constant value = lookup.find(label, offset);
            if (value == null) {
                throw input.error("label '" + label + "' is not defined");
            }
            return value;
        });
        data = new DataParser(input, parser, machine.littleEndian());
    }

    /** Assembles a whole program, and refuses instructions that the machine could not load. */
    public static Program assemble(String name, String text, Machine machine, OperationSet operations) {
        return assemble(name, text, machine, operations, warning -> {});
    }

    /** The same, with warnings handed to a consumer. */
    public static Program assemble(
            String name, String text, Machine machine, OperationSet operations, Consumer<String> warnings) {
        Assembler first = new Assembler(name, text, machine, null, (label, offset) -> new Constant.Literal(0));
        first.statements(true);
        Assembler second = new Assembler(name, text, machine, Legality.of(machine, operations), (label, offset) -> {
            Constant.Address address = first.labels.get(label);
            return address == null ? null : new Constant.Address(address.value() + offset, address.space());
        });
        second.parser.followTceasmSigns(warnings);
        second.statements(true);
        return second.program();
    }

    /** Parses inline assembly: instructions and labels, without sections. Legality is the caller's to check. */
    public static Fragment inline(String name, String text, Machine machine) {
        Assembler assembler = new Assembler(
                name,
                text,
                machine,
                null,
                (label, offset) -> new Constant.Reference(label, offset, machine.wordBits()));
        assembler.statements(false);
        Map<String, Integer> offsets = new TreeMap<>();
        assembler.labels.forEach((label, address) -> offsets.put(label, (int) address.value()));
        return new Fragment(List.copyOf(assembler.instructions), offsets);
    }

    private void statements(boolean wholeProgram) {
        while (!tokens.peek().isEmpty()) {
            String first = tokens.atName() ? tokens.next() : null;
            if (first != null && tokens.accept(":")) {
                define(first);
                continue;
            }
            if (wholeProgram && first == null && tokens.accept(":")) {
                directive();
            } else if (wholeProgram
                    && ("CODE".equals(first) || "DATA".equals(first))
                    && !tokens.peek().equals(".")) {
                section("CODE".equals(first));
            } else if (dataSpace == null) {
                instruction(first);
            } else if ("DA".equals(first)) {
                data.line(dataSpace);
            } else {
                throw first == null
                        ? tokens.expected("a DA line")
                        : tokens.error("expected a DA line, found '" + first + "'");
            }
            if (wholeProgram || !tokens.peek().isEmpty()) {
                tokens.expect(";");
            }
        }
    }

    private void instruction(@Nullable String first) {
        Instruction instruction = parser.instruction(first);
        List<String> problems = legality == null ? List.of() : legality.loadProblems(instruction);
        if (!problems.isEmpty()) {
            throw tokens.error(problems.get(0));
        }
        instructions.add(instruction);
    }

    private void define(String label) {
        AddressSpace space = dataSpace;
        Constant.Address address = space == null
                ? new Constant.Address(
                        instructions.size(),
                        machine.codeSpace().map(AddressSpace::name).orElse(""))
                : new Constant.Address(data.address(space), space.name());
        if (labels.put(label, address) != null) {
            throw tokens.error("label '" + label + "' is defined twice");
        }
        if (space == null) {
            codeLabels.add(label);
        }
    }

    private void directive() {
        if (tokens.accept("procedure")) {
            procedures.add(new Program.CodeLabel(tokens.name(), instructions.size()));
        } else if (tokens.accept("global")) {
            globals.add(tokens.peek());
            if (!tokens.atName()) {
                throw tokens.expected("a label");
            }
            parser.constant();
        } else {
            throw tokens.expected("'procedure' or 'global'");
        }
    }

    private void section(boolean code) {
        if (code) {
            dataSpace = null;
            if (tokens.atDigit() && tokens.number() != instructions.size()) {
                throw tokens.error(
                        "code starts at address 0 and has no gaps; the next address is " + instructions.size());
            }
            return;
        }
        String name = tokens.name();
        AddressSpace space = machine.addressSpace(name)
                .orElseThrow(() -> tokens.error("the machine has no address space '" + name + "'"));
        if (tokens.atDigit()) {
            data.moveTo(space, tokens.number(space.minAddress(), space.maxAddress()));
        }
        dataSpace = space;
    }

    private Program program() {
        if (instructions.isEmpty()) {
            throw tokens.error("the program has no instructions");
        }
        List<Program.CodeLabel> exported = new ArrayList<>();
        List<Program.DataLabel> dataLabels = new ArrayList<>();
        labels.forEach((name, address) -> {
            if (!codeLabels.contains(name)) {
                dataLabels.add(new Program.DataLabel(name, address.space(), address.value(), globals.contains(name)));
            } else if (globals.contains(name)) {
                exported.add(new Program.CodeLabel(name, (int) address.value()));
            }
        });
        return new Program(
                List.copyOf(instructions), List.copyOf(procedures), exported, data.sections(), dataLabels, null);
    }
}
