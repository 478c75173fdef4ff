package convoy.worker.backend.lower;

import convoy.common.ConvoyException;
import convoy.common.ir.IrDetail;
import convoy.common.ir.IrValue;
import convoy.common.job.SizeClass;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import convoy.common.program.legality.Legality;
import convoy.worker.backend.mir.Call;
import convoy.worker.backend.mir.InlineAssembly;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.mir.Symbol;
import convoy.worker.backend.plugin.Bank;
import convoy.worker.backend.plugin.Convention;
import convoy.worker.backend.plugin.Implementation;
import convoy.worker.backend.plugin.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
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

    private final Lowering lowering;
    private final IrValue statement;
    private final IrDetail.Assembly source;
    private final Target target;
    private final Convention convention;

    /** The outputs' constraints, then the inputs'. */
    private final List<String> constraints;

    private final int outputs;

    AssemblyStatements(Lowering lowering, IrValue statement) {
        this.lowering = lowering;
        this.statement = statement;
        source = statement.detail(IrDetail.Assembly.class);
        target = lowering.machine.target;
        convention = target.convention();
        constraints = Stream.of(source.constraints().split(",", -1))
                .filter(each -> !each.isEmpty() && !each.startsWith("~"))
                .toList();
        outputs =
                (int) constraints.stream().filter(each -> each.startsWith("=")).count();
    }

    Node[] lower() {
        if (constraints.stream().anyMatch(each -> each.contains("*"))) {
            throw error("an operand in memory is not supported; pass its address with \"r\"");
        }
        if (lowering.words(statement.type()) != outputs
                || statement.operands().stream().anyMatch(operand -> lowering.words(operand.type()) != 1)) {
            throw error("each operand must fit one register");
        }
        List<Integer> passed = IntStream.range(outputs, constraints.size())
                .filter(operand -> !isImmediate(operand))
                .boxed()
                .toList();
        Call call = new Call(passed.size(), outputs, false, false, assemble(passed));
        List<Node> arguments = passed.stream()
                .map(operand -> lowering.extendedWord(statement.operand(operand - outputs), false))
                .toList();
        return lowering.build.call(lowering.build.number(0), call, arguments);
    }

    private boolean isImmediate(int operand) {
        return !constraints.get(operand).matches(".*[r\\d].*");
    }

    /** Tries the operands in each register file, since the text's buses may reach only some. */
    private InlineAssembly assemble(List<Integer> passed) {
        Legality legality = Legality.of(target.machine(), target.operations());
        List<String> firstProblems = List.of();
        for (int file : target.network().files()) {
            int[] registers = chooseRegisters(passed, file);
            List<Instruction> instructions = parse(registers);
            List<String> problems = legality.check(InlineAssembly.START, instructions);
            if (problems.isEmpty()) {
                return new InlineAssembly(
                        drained(instructions),
                        passed.stream().mapToInt(operand -> registers[operand]).toArray(),
                        Arrays.copyOf(registers, outputs));
            }
            firstProblems = firstProblems.isEmpty() ? problems : firstProblems;
        }
        throw error(firstProblems.get(0));
    }

    /** The register of each operand. An output shares an input's only if it is tied to it or there are no more. */
    private int[] chooseRegisters(List<Integer> passed, int preferredFile) {
        Deque<Integer> free = IntStream.concat(
                        Arrays.stream(convention.callerSaved()), Arrays.stream(convention.calleeSaved()))
                .filter(register -> register != convention.framePointer() && !isNamedInText(register))
                .boxed()
                .sorted(Comparator.comparing(register -> target.network().bankOf()[register] != preferredFile))
                .limit(convention.limit() - 2L)
                .collect(Collectors.toCollection(ArrayDeque::new));
        int[] registers = new int[constraints.size()];
        for (int output = 0; output < outputs; output++) {
            registers[output] = take(free);
            if (!constraints.get(output).contains("&") && !constraints.contains(Integer.toString(output))) {
                free.addLast(registers[output]);
            }
        }
        for (int input : passed) {
            String constraint = constraints.get(input);
            registers[input] = constraint.matches("\\d+") ? registers[Integer.parseInt(constraint)] : take(free);
        }
        return registers;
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
                .matcher(source.text())
                .find();
    }

    private String nameOf(int register) {
        return Notation.of(target.network().terminal(register, null));
    }

    private List<Instruction> parse(int[] registers) {
        String text = PLACEHOLDER.matcher(source.text()).replaceAll(match -> {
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
        Assembler.Fragment fragment = Assembler.inline(NAME, text, target.machine());
        for (int kept : new int[] {convention.stackPointer(), convention.framePointer()}) {
            Terminal register = target.network().terminal(kept, null);
            if (fragment.instructions().stream()
                    .flatMap(instruction -> instruction.moves().stream())
                    .anyMatch(move -> move.destination().equals(register))) {
                throw error("it writes " + nameOf(kept) + ", which points to the stack; use another register");
            }
        }
        return InlineAssembly.withReferences(fragment.instructions(), label -> resolve(label, fragment.labels()));
    }

    private String operand(int index, int[] registers) {
        if (index >= constraints.size()) {
            throw error("it has no operand " + index);
        }
        if (index < outputs || !isImmediate(index)) {
            return nameOf(registers[index]);
        }
        Node value = constant(index);
        return value.isNumber() ? Long.toString(value.number) : OPERAND_LABEL + index;
    }

    private Node constant(int operand) {
        Node value = lowering.extendedWord(statement.operand(operand - outputs), true);
        if (!value.isNumber() && value.op != Op.SYMBOL) {
            throw error("operand " + operand + " is neither a number nor the address of a variable or function");
        }
        return value;
    }

    private Constant resolve(Constant.Reference label, Map<String, Integer> labels) {
        SizeClass sizes = lowering.sizeClass;
        Integer offset = labels.get(label.symbol());
        if (offset != null) {
            return new Constant.Reference(InlineAssembly.START, offset + label.addend(), sizes.codeBits());
        }
        int operand = IntStream.range(outputs, constraints.size())
                .filter(index -> label.symbol().equals(OPERAND_LABEL + index))
                .findFirst()
                .orElseThrow(() -> error("the label " + label.symbol()
                        + " is not defined; pass the address of a variable or function with \"i\" or \"r\""));
        Node address = constant(operand);
        Symbol symbol = address.detail(Symbol.class);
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

    private static ConvoyException error(String problem) {
        return new ConvoyException(NAME + ": " + problem);
    }
}
