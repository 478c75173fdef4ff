package convoy.backend.mir;

/** What a node does. Comparisons give 0 or 1, and conditions must be 0 or 1. */
public enum Op {
    // Constants belong to no block and are made afresh wherever they are needed.
    CONST,
    /** A symbol's address plus the node's number. */
    SYMBOL,
    /** A frame slot's address plus the node's number. */
    FRAME,
    /** The address of the block that carries a label. */
    LABEL,

    /** The argument register with the node's number. */
    PARAMETER,
    /** The stack pointer as the caller left it. */
    ENTRY_STACK,
    RETURN_ADDRESS,
    PHI,
    /** One output of a call or of a machine operation that has several. */
    RESULT,
    /** A constant that is worth a register if one is free. */
    HOLD,

    ADD,
    SUB,
    MUL,
    /** The high word of the unsigned product. */
    MULHU,
    DIV,
    DIVU,
    MOD,
    MODU,
    AND,
    OR,
    XOR,
    SHL,
    SHR,
    SHRU,
    ROTL,
    EQ,
    GT,
    GTU,
    MIN,
    MAX,
    MINU,
    MAXU,
    /** Sign-extends as many low bits as the second input, a constant, says. */
    SEXT,
    ABS,
    /** The condition, then the values for true and for false. */
    SELECT,

    LOAD,
    /** The address, then the value. */
    STORE,
    /** A named operation of the machine. */
    MACHINE,
    /** The target, then the arguments. */
    CALL,
    /** Marks where alias scopes begin. If it declares none, no memory access may move across it. */
    SCOPE,
    /** The lowest address of the stack that is in use for objects. */
    GET_STACK,
    SET_STACK,
    /** Stores what {@link #LONG_JUMP} needs in a buffer. The inputs are the buffer and the return address. */
    SAVE_CONTEXT,

    /** In front of a hardware loop, its input is the number of iterations. */
    JUMP,
    /** To the first successor if the input is 1, otherwise to the second. */
    BRANCH,
    /** To the successor whose label is the input. */
    JUMP_TO,
    /** The return address, then the results. */
    RETURN,
    /** The return address, the target, then the arguments. */
    TAIL_CALL,
    /** The buffer, then the result. */
    LONG_JUMP,
    UNREACHABLE;

    public boolean isConstant() {
        return compareTo(LABEL) <= 0;
    }

    /** Whether the result depends on the inputs alone, in a way that the compiler understands. */
    public boolean isArithmetic() {
        return compareTo(ADD) >= 0 && compareTo(SELECT) <= 0;
    }

    /** Whether it ends a block. */
    public boolean isTerminator() {
        return compareTo(JUMP) >= 0;
    }

    /** Whether so many operands, not counting a guard, can be right. For some, the node's detail or block says more. */
    public boolean takes(int operands) {
        return switch (this) {
            case CONST, SYMBOL, FRAME, LABEL, PARAMETER, ENTRY_STACK, RETURN_ADDRESS, SCOPE, GET_STACK -> operands == 0;
            case RESULT, HOLD, ABS, LOAD, SET_STACK, BRANCH, JUMP_TO -> operands == 1;
            case SELECT -> operands == 3;
            case JUMP, UNREACHABLE -> operands == 0 || operands == 1;
            case MACHINE -> operands >= 0;
            case PHI, CALL, RETURN -> operands >= 1;
            case TAIL_CALL -> operands >= 2;
            default -> operands == 2;
        };
    }

    public boolean isDivision() {
        return compareTo(DIV) >= 0 && compareTo(MODU) <= 0;
    }

    public boolean commutes() {
        return switch (this) {
            case ADD, MUL, MULHU, AND, OR, XOR, EQ, MIN, MAX, MINU, MAXU -> true;
            default -> false;
        };
    }
}
