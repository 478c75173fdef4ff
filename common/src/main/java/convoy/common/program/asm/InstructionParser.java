package convoy.common.program.asm;

import convoy.common.io.Tokens;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses one instruction: its move slots, long immediates and annotations. */
final class InstructionParser {
    static final long RETURN_ANNOTATION = 0x011060;
    private static final int MAX_INDEX = 0xFFFF;

    /** Gives the constant for a label plus an offset. */
    interface Labels {
        Constant resolve(String label, long offset);
    }

    private final MachineIndex index;
    private final Tokens tokens;
    private final Labels labels;
    private @Nullable Consumer<String> signWarnings;

    InstructionParser(MachineIndex index, Tokens tokens, Labels labels) {
        this.index = index;
        this.tokens = tokens;
        this.labels = labels;
    }

    /** Stops before the closing semicolon. {@code taken} is the instruction's first name if it is already read. */
    Instruction instruction(@Nullable String taken) {
        List<Move> moves = new ArrayList<>();
        if (taken == null && tokens.accept(".")) {
            tokens.expect(".");
            tokens.expect(".");
        } else if (taken != null || !tokens.peek().equals("[")) {
            int bus = 0;
            do {
                if (bus == index.machine().buses().size()) {
                    throw tokens.error("the machine has only " + bus + " buses");
                }
                String first = bus == 0 ? taken : null;
                if (first != null || !tokens.accept("...")) {
                    moves.add(move(bus, first));
                }
                bus++;
            } while (tokens.accept(","));
        }
        List<Instruction.LongImmediate> immediates = new ArrayList<>();
        while (tokens.accept("[")) {
            String unit = tokens.name();
            tokens.expect(".");
            if (tokens.atName()) {
                tokens.next();
                tokens.expect(".");
            }
            Terminal.ImmediateRegister register =
                    new Terminal.ImmediateRegister(unit, (int) tokens.number(0, MAX_INDEX));
            tokens.expect("=");
            immediates.add(new Instruction.LongImmediate(register, longImmediate(unit)));
            annotations();
            tokens.expect("]");
            annotations();
        }
        return new Instruction(List.copyOf(moves), List.copyOf(immediates));
    }

    /** Reads long immediates as tceasm does, and reports each one whose value changes by that. */
    void followTceasmSigns(Consumer<String> warnings) {
        signWarnings = warnings;
    }

    /** tceasm stores a number in as few bytes as hold it unsigned, so a sign-extending unit takes 200 for -56. */
    private Constant longImmediate(String unitName) {
        boolean bareNumber = tokens.atDigit();
        Constant constant = constant();
        ImmediateUnit unit = index.immediateUnit(unitName);
        if (signWarnings == null || !bareNumber || unit == null || !changesSign(Bits.valueOf(constant), unit)) {
            return constant;
        }
        long value = Bits.valueOf(constant);
        long negative = Bits.extend(value, Bits.needed(value, false), true);
        signWarnings.accept(tokens.error("warning: as in tceasm, " + unitName + " reads " + value + " as " + negative
                        + "; write +" + value + " for the positive number")
                .getMessage());
        return new Constant.Literal(negative);
    }

    static boolean changesSign(long value, ImmediateUnit unit) {
        int bits = Bits.needed(value, false);
        return unit.signExtends() && value > 0 && bits % 8 == 0 && bits < unit.width();
    }

    private Move move(int bus, @Nullable String taken) {
        Guard guard = null;
        if (taken == null && (tokens.peek().equals("?") || tokens.peek().equals("!"))) {
            boolean inverted = tokens.next().equals("!");
            guard = guard(terminal(tokens.name()), inverted);
        }
        String first = taken == null && tokens.atName() ? tokens.next() : taken;
        Terminal source;
        if (first != null && tokens.peek().equals(".")) {
            source = terminal(first);
        } else {
            source = new Terminal.ShortImmediate(first == null ? constant() : labelled(first));
        }
        tokens.expect("->");
        Terminal destination = terminal(tokens.name());
        return new Move(bus, guard, source, destination, annotations().contains(RETURN_ANNOTATION), null);
    }

    private Guard guard(Terminal terminal, boolean inverted) {
        if (terminal instanceof Terminal.Register register) {
            return new Guard.OfRegister(register.file(), register.index(), inverted);
        }
        if (terminal instanceof Terminal.UnitPort port) {
            return new Guard.OfPort(port.unit(), port.port(), inverted);
        }
        throw tokens.error("an immediate register cannot be a guard");
    }

    Constant constant() {
        return tokens.atName() ? labelled(tokens.next()) : new Constant.Literal(tokens.number());
    }

    private Constant labelled(String label) {
        Constant value =
                labels.resolve(label, tokens.peek().equals("+") || tokens.peek().equals("-") ? tokens.number() : 0);
        if (tokens.accept("=")) {
            long expected = tokens.number();
            if (value instanceof Constant.Address address && address.value() != expected) {
                throw tokens.error("'" + label + "' gives " + address.value() + ", not " + expected);
            }
        }
        return value;
    }

    private Terminal terminal(String owner) {
        tokens.expect(".");
        if (!tokens.atName()) {
            return register(owner, (int) tokens.number(0, MAX_INDEX));
        }
        String second = tokens.next();
        if (!tokens.accept(".")) {
            return port(owner, second, null);
        }
        if (tokens.atName()) {
            return port(owner, second, tokens.next().toLowerCase(Locale.ROOT));
        }
        int number = (int) tokens.number(0, MAX_INDEX);
        UnitOperation operation = index.operation(owner, second.toLowerCase(Locale.ROOT));
        if (operation != null) {
            String port = operation
                    .portOf(number)
                    .orElseThrow(() -> tokens.error(operation.name() + " has no operand " + number));
            return port(owner, port, operation.name());
        }
        if (index.unit(owner) != null && index.file(owner) == null) {
            throw tokens.error("unit " + owner + " has no operation " + second);
        }
        // A program file cannot keep the choice of a register file's port, so it is left to the loader.
        return register(owner, number);
    }

    private Terminal register(String owner, int number) {
        if (index.file(owner) != null) {
            return new Terminal.Register(owner, number);
        }
        if (index.immediateUnit(owner) == null) {
            throw tokens.error("the machine has no register file or unit '" + owner + "'");
        }
        return new Terminal.ImmediateRegister(owner, number);
    }

    private Terminal port(String unit, String name, @Nullable String operation) {
        if (index.port(unit, name) == null) {
            throw tokens.error("the machine has no port " + unit + "." + name);
        }
        return new Terminal.UnitPort(unit, name, operation);
    }

    /** Returns their ids. */
    private Set<Long> annotations() {
        Set<Long> ids = new HashSet<>();
        while (tokens.accept("{")) {
            ids.add(tokens.number());
            while (!tokens.accept("}")) {
                // A field is a value as in a data line, which may have its width before it.
                constant();
                if (tokens.accept(":")) {
                    constant();
                }
            }
        }
        return ids;
    }
}
