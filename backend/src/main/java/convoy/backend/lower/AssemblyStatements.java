package convoy.backend.lower;

import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Target;
import convoy.common.ConvoyException;
import convoy.common.job.CodeModel;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import convoy.common.program.legality.Legality;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers inline TTA assembly to something like a call, which has its operands in registers and may change them all. */
final class AssemblyStatements {
    private static final String NAME = "inline assembly";
    private static final String OPERAND_LABEL = "__convoy_operand_";
    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\$(?:\\{(\\d{1,4})(?::\\w+)?}|(\\d{1,4})|\\{:uid}|[$()|])");

    private static final int NONE = -1;

    private final Lowering lowering;
    private final String text;
    private final List<Node> inputs;
    private final Target target;
    private final Convention convention;
    private final Legality legality;
    private final NamedRegisters namedRegisters;

    /** The outputs' constraints, then the inputs'. */
    private final List<String> constraints;

    private final int outputs;

    /** The register of each operand whose variable is tied to one. */
    private final Map<Integer, Terminal.Register> named = new TreeMap<>();

    /**
     * Where the compiled code has each operand. That is not the named register if it keeps no values there.
     *
     * @param spare holds the frame pointer while an operand is in its register, or {@link #NONE}
     */
    private record Choice(int[] registers, int spare) {}

    AssemblyStatements(Lowering lowering, String text, Constraints given, List<Node> inputs) {
        this.lowering = lowering;
        this.text = text;
        this.inputs = inputs;
        target = lowering.machine.target;
        convention = target.convention();
        legality = Legality.of(target.machine(), target.operations());
        namedRegisters = new NamedRegisters(target, legality);
        constraints = given.operands();
        outputs = given.outputs().size();
        for (int operand = 0; operand < constraints.size(); operand++) {
            String name = given.register(constraints.get(operand));
            if (name != null) {
                named.put(operand, namedRegisters.find(name));
            }
        }
    }

    /** Returns a word for each output. */
    Node[] lower() {
        Map<Terminal, Node> wanted = new HashMap<>();
        List<Integer> passed = new ArrayList<>();
        for (int operand = outputs; operand < constraints.size(); operand++) {
            Terminal register = named.get(operand);
            Node earlier = register == null ? null : wanted.putIfAbsent(register, input(operand));
            if (register != null && earlier != null && earlier != input(operand)) {
                throw error("two different inputs are tied to " + Notation.of(register));
            }
            if (earlier == null && !isImmediate(operand)) {
                passed.add(operand);
            }
        }
        Call call = new Call(passed.size(), outputs, false, false, assemble(passed));
        return lowering.build.call(
                lowering.build.number(0), call, passed.stream().map(this::input).toList());
    }

    private Node input(int operand) {
        return inputs.get(operand - outputs);
    }

    private boolean isImmediate(int operand) {
        return Constraints.isImmediate(constraints.get(operand));
    }

    /** Tries the operands in each register file, since the text's buses may reach only some. */
    private InlineAssembly assemble(List<Integer> passed) {
        List<String> firstProblems = List.of();
        for (int file : target.network().files()) {
            Choice choice = chooseRegisters(passed, file);
            int[] registers = choice.registers;
            List<Instruction> before = copiesIn(choice, passed);
            List<Instruction> after = copiesOut(choice);
            List<String> problems = new ArrayList<>(legality.check(InlineAssembly.START, parse(registers, 0)));
            Stream.concat(before.stream(), after.stream())
                    .flatMap(copy -> legality.loadProblems(copy).stream())
                    .forEach(problem -> problems.add("a variable's register cannot be reached: " + problem));
            if (problems.isEmpty()) {
                return new InlineAssembly(
                        Stream.of(before, drained(parse(registers, before.size())), after)
                                .flatMap(List::stream)
                                .toList(),
                        passed.stream().mapToInt(operand -> registers[operand]).toArray(),
                        Arrays.copyOf(registers, outputs));
            }
            firstProblems = firstProblems.isEmpty() ? problems : firstProblems;
        }
        throw error(firstProblems.get(0));
    }

    private List<Instruction> copiesIn(Choice choice, List<Integer> passed) {
        List<Instruction> copies = new ArrayList<>();
        if (choice.spare != NONE) {
            copies.add(namedRegisters.copy(terminal(convention.framePointer()), terminal(choice.spare)));
        }
        for (int operand : passed) {
            Terminal.Register register = named.get(operand);
            if (terminal(convention.stackPointer()).equals(register)) {
                throw error("an input is tied to " + nameOf(convention.stackPointer())
                        + ", which points to the stack; use another register");
            }
            if (register != null && !register.equals(terminal(choice.registers[operand]))) {
                copies.add(namedRegisters.copy(terminal(choice.registers[operand]), register));
                copies.addAll(Collections.nCopies(namedRegisters.guardDelay(register), Instruction.EMPTY));
            }
        }
        return copies;
    }

    private List<Instruction> copiesOut(Choice choice) {
        List<Instruction> copies = new ArrayList<>();
        named.forEach((operand, register) -> {
            if (operand < outputs && !register.equals(terminal(choice.registers[operand]))) {
                copies.add(namedRegisters.copy(register, terminal(choice.registers[operand])));
            }
        });
        if (choice.spare != NONE) {
            copies.add(namedRegisters.copy(terminal(choice.spare), terminal(convention.framePointer())));
        }
        return copies;
    }

    /** An output shares an input's register only if it is tied to it or there are no more. */
    private Choice chooseRegisters(List<Integer> passed, int preferredFile) {
        Map<Terminal, Integer> general = new LinkedHashMap<>();
        IntStream.concat(Arrays.stream(convention.callerSaved()), Arrays.stream(convention.calleeSaved()))
                .filter(register -> register != convention.framePointer())
                .forEach(register -> general.put(terminal(register), register));
        long taken =
                named.values().stream().distinct().filter(general::containsKey).count();
        Deque<Integer> free = general.values().stream()
                .filter(register -> !isNamedInText(register) && !isTiedTo(terminal(register)))
                .sorted(Comparator.comparing(register -> target.network().bankOf()[register] != preferredFile))
                .limit(Math.max(0, convention.limit() - 2L - taken))
                .collect(Collectors.toCollection(ArrayDeque::new));
        int spare = isTiedTo(terminal(convention.framePointer())) ? take(free) : NONE;
        int[] registers = new int[constraints.size()];
        Set<Terminal> written = new HashSet<>();
        for (int output = 0; output < outputs; output++) {
            Terminal register = named.get(output);
            if (register != null && !written.add(register)) {
                throw error("two outputs are tied to " + Notation.of(register));
            }
            Integer own = general.get(register);
            registers[output] = own != null ? own : take(free);
            if (register == null
                    && !constraints.get(output).contains("&")
                    && !constraints.contains(Integer.toString(output))) {
                free.addLast(registers[output]);
            }
        }
        for (int input : passed) {
            String constraint = constraints.get(input);
            Integer own = general.get(named.get(input));
            registers[input] = Constraints.isTied(constraint)
                    ? registers[Integer.parseInt(constraint)]
                    : own != null ? own : take(free);
        }
        return new Choice(registers, spare);
    }

    private boolean isTiedTo(Terminal register) {
        return named.values().stream().anyMatch(register::equals);
    }

    private static int take(Deque<Integer> free) {
        if (free.isEmpty()) {
            throw error("its operands need more registers than the machine has");
        }
        return free.removeFirst();
    }

    private boolean isNamedInText(int register) {
        Bank file = target.network().bankAt(register);
        return Pattern.compile("\\b" + Pattern.quote(file.unit()) + "(\\.\\w+)?\\." + (register - file.first()) + "\\b")
                .matcher(text)
                .find();
    }

    private String nameOf(int register) {
        return Notation.of(terminal(register));
    }

    private Terminal terminal(int register) {
        return target.network().terminal(register, null);
    }

    /** {@code start} is the number of instructions that will come before the text's. */
    private List<Instruction> parse(int[] registers, int start) {
        String filled = PLACEHOLDER.matcher(text).replaceAll(match -> {
            String number = match.group(1) != null ? match.group(1) : match.group(2);
            // A statement's labels are its own, so the number that would make them unique can be any.
            return number != null
                    ? operand(Integer.parseInt(number), registers)
                    : Matcher.quoteReplacement(match.group()
                            .substring(1)
                            .replace("{:uid}", "0")
                            .replace('(', '{')
                            .replace(')', '}'));
        });
        Assembler.Fragment fragment = Assembler.inline(NAME, filled, target.machine());
        fragment.instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .forEach(move -> checkDestination(move.destination()));
        return InlineAssembly.withReferences(
                fragment.instructions(), label -> resolve(label, fragment.labels(), start));
    }

    private void checkDestination(Terminal destination) {
        if (destination.equals(terminal(convention.stackPointer()))
                || (destination.equals(terminal(convention.framePointer())) && !isTiedTo(destination))) {
            throw error("it writes " + Notation.of(destination) + ", which points to the stack; use another register");
        }
        if (destination instanceof Terminal.UnitPort port
                && port.operation() != null
                && target.operations().emulated().contains(port.operation())) {
            throw error("it triggers " + port.operation() + ", which --emulate names");
        }
    }

    private String operand(int index, int[] registers) {
        if (index >= constraints.size()) {
            throw error("it has no operand " + index);
        }
        if (index < outputs || !isImmediate(index)) {
            Terminal register = named.get(index);
            return register != null ? Notation.of(register) : nameOf(registers[index]);
        }
        Node value = constant(index);
        return value.isNumber() ? Long.toString(value.number) : OPERAND_LABEL + index;
    }

    private Node constant(int operand) {
        Node value = input(operand);
        if (!value.isNumber() && value.op != Op.SYMBOL) {
            throw error("operand " + operand + " is neither a number nor the address of a variable or function");
        }
        return value;
    }

    private Constant resolve(Constant.Reference label, Map<String, Integer> labels, int start) {
        CodeModel sizes = lowering.codeModel;
        Integer offset = labels.get(label.symbol());
        if (offset != null) {
            return new Constant.Reference(InlineAssembly.START, start + offset + label.addend(), sizes.codeBits());
        }
        int operand = IntStream.range(outputs, constraints.size())
                .filter(index -> label.symbol().equals(OPERAND_LABEL + index))
                .findFirst()
                .orElseThrow(() -> error("the label " + label.symbol()
                        + " is not defined; pass the address of a variable or function with \"i\" or \"r\""));
        Node address = constant(operand);
        GlobalSymbol symbol = address.detail(GlobalSymbol.class);
        return new Constant.Reference(
                symbol.name(), address.number + label.addend(), symbol.isCode() ? sizes.codeBits() : sizes.dataBits());
    }

    /** Waits for what the text has started, because the code after it expects idle units. */
    private List<Instruction> drained(List<Instruction> instructions) {
        int length = instructions.size();
        for (int time = 0; time < instructions.size(); time++) {
            for (Move move : instructions.get(time).moves()) {
                if (move.destination() instanceof Terminal.UnitPort port && port.operation() != null) {
                    for (Implementation unit : target.implementations(port.operation())) {
                        length = unit.unit().equals(port.unit()) ? Math.max(length, time + unit.drain()) : length;
                    }
                }
            }
        }
        List<Instruction> padded = new ArrayList<>(instructions);
        padded.addAll(Collections.nCopies(length - instructions.size(), Instruction.EMPTY));
        return padded;
    }

    static ConvoyException error(String problem) {
        return new ConvoyException(NAME + ": " + problem);
    }
}
