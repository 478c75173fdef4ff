package convoy.backend.select;

import convoy.backend.mir.Access;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A builder that creates only what the machine can run, expanding everything else. */
public final class Legalizer extends Builder {
    private static final Pattern ROUTINE = Pattern.compile("__[a-z]+[sdt]i[234]");

    final InstructionInfo machine;
    final boolean forSize;
    private final Shifts shifts = new Shifts(this);
    private final Products products = new Products(this);
    private final MemoryAccesses memory = new MemoryAccesses(this);

    public Legalizer(MirFunction function, InstructionInfo machine, boolean forSize) {
        super(function);
        this.machine = machine;
        this.forSize = forSize;
    }

    @Override
    protected boolean mayCombine() {
        return false;
    }

    @Override
    public Node rebuild(Node node, Node[] inputs) {
        if (node.guarded || (node.op != Op.LOAD && node.op != Op.STORE)) {
            return super.rebuild(node, inputs);
        }
        setLine(node.line);
        return node.op == Op.LOAD ? load(inputs[0], node.access()) : store(inputs[0], inputs[1], node.access());
    }

    @Override
    public Node load(Node address, Access access) {
        MemoryAccesses.checkReach(machine, machine.load(access), address);
        return memory.canLoad(access) ? super.load(address, access) : memory.expandLoad(address, access);
    }

    @Override
    public Node store(Node address, Node value, Access access) {
        MemoryAccesses.checkReach(machine, machine.store(access), address);
        return memory.canStore(access)
                ? super.store(address, value, access)
                : memory.expandStore(address, value, access);
    }

    @Override
    protected Node create(Op op, Node[] inputs) {
        Node a = inputs[0];
        Node b = inputs[inputs.length - 1];
        return switch (op) {
            case SHL, SHR, SHRU -> shifts.shift(op, a, b);
            case ROTL -> shifts.rotate(a, b);
            case SEXT -> shifts.signExtend(a, (int) b.number);
            case MUL -> products.multiply(a, b);
            case DIV, DIVU, MOD, MODU -> products.divide(op, a, b);
            case SELECT -> choose(a, inputs[1], b);
            default -> machine.has(op) ? direct(op, inputs) : expand(op, a, b);
        };
    }

    /** Creates a node that the machine has. */
    Node direct(Op op, Node... inputs) {
        return super.create(op, inputs);
    }

    /** Runs a generic operation on a machine operation of another name, keeping what is known of the result. */
    Node as(MachineOp operation, Node[] operands, Op op, Node... inputs) {
        Node model = function.node(op, inputs);
        KnownBits.derive(model, word);
        Node node = machine(operation, operands);
        node.zeros |= model.zeros;
        node.signBits = Math.max(node.signBits, model.signBits);
        return node;
    }

    private Node expand(Op op, Node a, Node b) {
        return switch (op) {
            case SUB -> make(Op.XOR, make(Op.ADD, make(Op.XOR, a, -1), b), -1);
            case AND -> make(Op.SUB, make(Op.ADD, a, b), make(Op.OR, a, b));
            case OR -> make(Op.SUB, make(Op.ADD, a, b), make(Op.AND, a, b));
            case XOR ->
                b.is(-1) || (b.is(1) && KnownBits.isBoolean(a, word))
                        ? make(Op.SUB, b, a)
                        : make(Op.SUB, make(Op.OR, a, b), make(Op.AND, a, b));
            case EQ ->
                negated(machine.named(machine.names.word("ne")), op, a, b)
                        .orElseGet(() -> make(Op.GTU, number(1), make(Op.SUB, a, b)));
            case GT -> negated(machine.comparison("le", "ge"), op, a, b).orElseGet(() -> flipped(Op.GTU, a, b));
            case GTU -> negated(machine.comparison("leu", "geu"), op, a, b).orElseGet(() -> flipped(Op.GT, a, b));
            case MIN -> select(make(Op.GT, a, b), b, a);
            case MAX -> select(make(Op.GT, b, a), b, a);
            case MINU -> select(make(Op.GTU, a, b), b, a);
            case MAXU -> select(make(Op.GTU, b, a), b, a);
            case ABS -> absolute(a);
            case MULHU -> products.multiplyHigh(a, b);
            default -> throw new IllegalStateException("the machine check lets a machine without " + op + " pass");
        };
    }

    private Optional<Node> negated(@Nullable MachineOp opposite, Op op, Node a, Node b) {
        return Optional.ofNullable(opposite).map(operation -> not(as(operation, new Node[] {a, b}, op, a, b)));
    }

    /** Flipping the sign bits turns a signed comparison into an unsigned one, and back. */
    private Node flipped(Op other, Node a, Node b) {
        if (KnownBits.isNonNegative(a, word) && KnownBits.isNonNegative(b, word)) {
            return make(other, a, b);
        }
        return make(other, make(Op.ADD, a, word.signBit()), make(Op.ADD, b, word.signBit()));
    }

    private Node absolute(Node value) {
        if (machine.has(Op.MAX)) {
            return make(Op.MAX, value, negate(value));
        }
        if (machine.has(Op.SHR) && machine.has(Op.XOR)) {
            Node sign = make(Op.SHR, value, word.bits() - 1L);
            return make(Op.SUB, make(Op.XOR, value, sign), sign);
        }
        return select(make(Op.GT, number(0), value), negate(value), value);
    }

    private Node choose(Node condition, Node ifTrue, Node ifFalse) {
        MachineOp select = machine.named(machine.names.word("select"));
        if (select != null) {
            return as(select, new Node[] {ifTrue, ifFalse, condition}, Op.SELECT, condition, ifTrue, ifFalse);
        }
        if (machine.hasGuardedMoves()) {
            return direct(Op.SELECT, condition, ifTrue, ifFalse);
        }
        Node difference = make(Op.SUB, ifTrue, ifFalse);
        return make(Op.ADD, ifFalse, make(Op.AND, difference, negate(condition)));
    }

    /** Calls the runtime's routine for an operation on words, such as {@code mul} for {@code __mulsi3}. */
    Node emulate(String stem, Node a, Node b) {
        return callRoutine("__" + stem + (word.bits() == Long.SIZE ? "di3" : "si3"), 1, a, b)[0];
    }

    /** Whether the function is itself an integer emulation routine, which must not call one to save space. */
    boolean isEmulating() {
        return ROUTINE.matcher(function.name).matches();
    }
}
