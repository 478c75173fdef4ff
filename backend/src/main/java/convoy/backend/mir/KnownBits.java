package convoy.backend.mir;

/** Works out which bits of a value are zero or copies of the sign, which makes most extensions unnecessary. */
public final class KnownBits {
    /** After this many rounds, a phi that still changes is taken to fill a byte, a half word or all bits. */
    private static final int PATIENT_ROUNDS = 3;

    /** What {@link Node#zeros} and {@link Node#signBits} hold. */
    public record Facts(long zeros, int signBits) {
        static final Facts NONE = new Facts(0, 1);
    }

    private KnownBits() {}

    /** Improves on what the builder knows by following values around loops. */
    public static void analyze(MirFunction function) {
        Word word = function.word;
        function.forEachNode(node -> {
            if (node.op == Op.PHI || node.op.isArithmetic()) {
                node.zeros = word.unsigned(-1);
                node.signBits = word.bits();
            }
        });
        boolean changed = true;
        for (int round = 0; changed; round++) {
            changed = false;
            for (Block block : function.blocks) {
                for (Node phi : block.phis) {
                    changed |= narrow(phi, round >= PATIENT_ROUNDS, word) || round == 0;
                }
                block.nodes.forEach(node -> derive(node, word));
            }
        }
    }

    private static boolean narrow(Node phi, boolean impatient, Word word) {
        long zeros = phi.zeros;
        int signBits = phi.signBits;
        for (Node input : phi.inputs) {
            zeros &= input.zeros;
            signBits = Math.min(signBits, input.signBits);
        }
        if (zeros == phi.zeros && signBits == phi.signBits) {
            return false;
        }
        int bits = word.bits();
        int unsignedBits = widened(bits - word.leadingOnes(zeros), bits);
        phi.zeros = impatient ? word.unsigned(Word.ones(lowZeros(zeros)) | ~Word.ones(unsignedBits)) : zeros;
        phi.signBits = impatient ? bits + 1 - widened(bits + 1 - signBits, bits) : signBits;
        return true;
    }

    /** The width of the narrowest type that has so many bits. */
    private static int widened(int needed, int wordBits) {
        return needed <= Byte.SIZE ? Byte.SIZE : needed <= Short.SIZE ? Short.SIZE : wordBits;
    }

    /** Sets a node's facts from those of its inputs. */
    public static void derive(Node node, Word word) {
        if (node.guarded) {
            // A squashed operation leaves whatever was in its port.
            node.zeros = 0;
            node.signBits = 1;
        } else if (node.op.isArithmetic() || node.op.isConstant() || node.op == Op.LOAD) {
            node.zeros = word.unsigned(zeros(node, word));
            node.signBits = signBits(node, node.zeros, word);
        }
    }

    /** What {@link #derive} would give a new node like this one. The node is left as it is, and may be malformed. */
    public static Facts derivable(Node node, Word word) {
        boolean follows = node.op.isArithmetic() || (node.op == Op.LOAD && node.access != null);
        if (node.guarded || !follows || !node.op.takes(node.inputs.length)) {
            return Facts.NONE;
        }
        long zeros = word.unsigned(zeros(node, word));
        return new Facts(zeros, signBits(node, zeros, word));
    }

    private static int signBits(Node node, long zeros, Word word) {
        return Math.min(word.bits(), Math.max(1, Math.max(signBits(node, word), word.leadingOnes(zeros))));
    }

    /** The largest unsigned value that the node can have. */
    public static long maximum(Node node, Word word) {
        return word.unsigned(~node.zeros);
    }

    public static boolean isBoolean(Node node, Word word) {
        return (maximum(node, word) & ~1L) == 0;
    }

    public static boolean isNonNegative(Node node, Word word) {
        return word.leadingOnes(node.zeros) > 0;
    }

    public static int lowZeros(long zeros) {
        return Long.numberOfTrailingZeros(~zeros);
    }

    private static long zeros(Node node, Word word) {
        int bits = word.bits();
        long a = node.inputs.length > 0 ? node.input(0).zeros : 0;
        long b = node.inputs.length > 1 ? node.input(1).zeros : 0;
        int distance =
                node.inputs.length > 1 && node.input(1).isNumber() ? (int) node.input(1).number & (bits - 1) : -1;
        int low = Math.min(lowZeros(a), lowZeros(b));
        int highA = word.leadingOnes(a);
        int highB = word.leadingOnes(b);
        return switch (node.op) {
            case CONST -> ~node.number;
            case SYMBOL -> alignedTo(node.detail(GlobalSymbol.class).alignment(), node.number);
            case FRAME -> alignedTo(node.detail(FrameSlot.class).alignment(), node.number);
            case LOAD -> node.access().signed() ? 0 : ~Word.ones(node.access().bytes() * Byte.SIZE);
            case AND -> a | b;
            case OR, XOR, MIN, MAX, MAXU -> a & b;
            case MINU -> (a & b) | high(Math.max(highA, highB), bits);
            case SELECT -> b & node.input(2).zeros;
            case EQ, GT, GTU -> ~1L;
            case ADD ->
                node.input(0) == node.input(1)
                        ? a << 1 | 1
                        : word.unsigned(~a & ~b) == 0 ? a & b : Word.ones(low) | high(Math.min(highA, highB) - 1, bits);
            case SUB -> Word.ones(low);
            case MUL -> Word.ones(lowZeros(a) + lowZeros(b)) | high(highA + highB - bits, bits);
            case MULHU -> high(highA + highB, bits);
            case DIVU -> high(highA, bits);
            case MODU -> high(Math.max(highA, highB), bits);
            case SHL -> distance < 0 ? Word.ones(lowZeros(a)) : a << distance | Word.ones(distance);
            case SHRU -> distance < 0 ? high(highA, bits) : a >>> distance | high(distance, bits);
            case SHR -> distance < 0 ? high(highA, bits) : word.wrap(a) >> distance;
            case SEXT -> word.evaluate(Op.SEXT, a, node.input(1).number);
            case ABS -> high(node.input(0).signBits - 1, bits);
            default -> 0;
        };
    }

    private static int signBits(Node node, Word word) {
        int bits = word.bits();
        int a = node.inputs.length > 0 ? node.input(0).signBits : 1;
        int b = node.inputs.length > 1 ? node.input(1).signBits : 1;
        int distance =
                node.inputs.length > 1 && node.input(1).isNumber() ? (int) node.input(1).number & (bits - 1) : -1;
        return switch (node.op) {
            case CONST -> word.leadingOnes(node.number < 0 ? node.number : ~node.number);
            case LOAD -> node.access().signed() ? bits - node.access().bytes() * Byte.SIZE + 1 : 1;
            case AND, OR, XOR, MIN, MAX, MINU, MAXU -> Math.min(a, b);
            case SELECT -> Math.min(b, node.input(2).signBits);
            case ADD, SUB ->
                node.op == Op.SUB && node.input(0).is(0) && isBoolean(node.input(1), word) ? bits : Math.min(a, b) - 1;
            case MUL -> a + b - bits - 1;
            case SHL -> distance < 0 ? 1 : a - distance;
            case SHR -> a + Math.max(distance, 0);
            case SEXT -> Math.max(bits - (int) node.input(1).number + 1, 1);
            default -> 1;
        };
    }

    private static long high(int count, int bits) {
        return count <= 0 ? 0 : ~Word.ones(Math.max(bits - count, 0));
    }

    private static long alignedTo(int alignment, long offset) {
        return (alignment - 1L) & ~offset;
    }
}
