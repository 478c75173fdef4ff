package convoy.backend.text;

import convoy.backend.mir.InlineAssembly;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Prints and parses inline assembly: a declaration, and then a line for each move and long immediate. */
final class InlineAssemblyText {
    /** Keeps a mistyped length from taking all memory. */
    private static final int MAX_LENGTH = 1 << 20;

    private InlineAssemblyText() {}

    static List<Statement> print(String name, InlineAssembly assembly) {
        List<Instruction> code = assembly.instructions();
        List<Statement> lines = new ArrayList<>();
        lines.add(new Statement(
                "assembly",
                List.of(name),
                new Attributes()
                        .put("length", code.size())
                        .putList(
                                "arguments",
                                Arrays.stream(assembly.argumentRegisters())
                                        .boxed()
                                        .toList())
                        .putList(
                                "results",
                                Arrays.stream(assembly.resultRegisters())
                                        .boxed()
                                        .toList())
                        .flag("keeps_callee_saved", assembly.keepsCalleeSaved())));
        for (int cycle = 0; cycle < code.size(); cycle++) {
            for (Move move : code.get(cycle).moves()) {
                Attributes out = new Attributes().put("cycle", cycle).put("bus", move.bus());
                Guard guard = move.guard();
                lines.add(new Statement(
                        null,
                        "move",
                        List.of(
                                move.source() instanceof Terminal.ShortImmediate immediate
                                        ? print(immediate.value(), out)
                                        : Notation.of(move.source())),
                        guard == null ? null : Notation.of(guard).substring(1),
                        guard != null && guard.inverted(),
                        List.of(Notation.of(move.destination())),
                        out.flag("return", move.isReturn()).putLine(move.line())));
            }
            for (Instruction.LongImmediate immediate : code.get(cycle).immediates()) {
                Attributes out = new Attributes().put("cycle", cycle);
                List<String> value = List.of(print(immediate.value(), out));
                lines.add(new Statement(
                        null, "immediate", value, null, false, List.of(Notation.of(immediate.destination())), out));
            }
        }
        return lines;
    }

    /** Inline assembly refers only to whole, absolute addresses. */
    private static String print(Constant constant, Attributes out) {
        if (constant instanceof Constant.Reference reference) {
            out.put("addend", reference.addend(), 0).put("bits", reference.addressBits());
            return "@" + Escapes.escape(reference.symbol());
        }
        return Notation.of(constant);
    }

    /** Empty instructions, for {@link #add} to fill. */
    static InlineAssembly declare(Attributes in) {
        int length = in.takeInt("length", 0);
        if (length < 0 || length > MAX_LENGTH) {
            throw new IllegalArgumentException("the length must be from 0 to " + MAX_LENGTH);
        }
        return new InlineAssembly(
                Stream.generate(() -> new Instruction(new ArrayList<>(), new ArrayList<>()))
                        .limit(length)
                        .toList(),
                in.takeInts("arguments"),
                in.takeInts("results"),
                in.takeFlag("keeps_callee_saved"));
    }

    static void add(Statement line, InlineAssembly assembly, Machine machine) {
        Attributes in = line.attributes();
        int cycle = in.takeInt("cycle", 0);
        if (cycle < 0
                || cycle >= assembly.instructions().size()
                || line.targets().size() != 1) {
            throw new IllegalArgumentException("a move needs one destination, and a cycle within its assembly");
        }
        Instruction instruction = assembly.instructions().get(cycle);
        String source = line.onlyOperand();
        Terminal destination = terminal(line.targets().get(0), machine);
        if (line.head().equals("move")) {
            String guard = line.guard();
            instruction
                    .moves()
                    .add(new Move(
                            in.takeInt("bus", 0),
                            guard == null ? null : guard(terminal(guard, machine), line.inverted()),
                            source.matches("[-@\\d].*")
                                    ? new Terminal.ShortImmediate(constant(source, in))
                                    : terminal(source, machine),
                            destination,
                            in.takeFlag("return"),
                            in.takeLine()));
        } else if (destination instanceof Terminal.ImmediateRegister register) {
            instruction.immediates().add(new Instruction.LongImmediate(register, constant(source, in)));
        } else {
            throw new IllegalArgumentException("a long immediate goes to an immediate unit");
        }
    }

    private static Constant constant(String word, Attributes in) {
        return word.startsWith("@")
                ? new Constant.Reference(
                        Escapes.unescape(word.substring(1)),
                        in.take("addend", Long::parseLong, 0L),
                        Integer.parseInt(in.take("bits")))
                : new Constant.Literal(Long.parseLong(word));
    }

    private static Terminal terminal(String word, Machine machine) {
        String[] parts = word.split("\\.", 3);
        if (parts.length < 2) {
            throw new IllegalArgumentException("'" + word + "' is neither a register nor a port");
        }
        if (!parts[1].matches("\\d+")) {
            return new Terminal.UnitPort(parts[0], parts[1], parts.length == 3 ? parts[2] : null);
        }
        int index = Integer.parseInt(parts[1]);
        return machine.immediateUnits().stream().anyMatch(unit -> unit.name().equals(parts[0]))
                ? new Terminal.ImmediateRegister(parts[0], index)
                : new Terminal.Register(parts[0], index);
    }

    private static Guard guard(Terminal source, boolean inverted) {
        if (source instanceof Terminal.Register register) {
            return new Guard.OfRegister(register.file(), register.index(), inverted);
        }
        if (source instanceof Terminal.UnitPort port) {
            return new Guard.OfPort(port.unit(), port.port(), inverted);
        }
        throw new IllegalArgumentException("a guard is a register or a port");
    }
}
