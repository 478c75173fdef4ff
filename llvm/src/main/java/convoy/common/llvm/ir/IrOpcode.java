package convoy.common.llvm.ir;

/** The kinds of value. Instructions keep LLVM's names and operand order. */
public enum IrOpcode {
    PARAMETER,
    /** An integer, or the bits of a floating-point number. */
    NUMBER,
    /** All bits zero; also stands for undef and poison. */
    ZERO,
    BYTES,
    AGGREGATE,
    GLOBAL,
    LABEL,

    ADD,
    SUB,
    MUL,
    UDIV,
    SDIV,
    UREM,
    SREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    ICMP,

    FNEG,
    FADD,
    FSUB,
    FMUL,
    FDIV,
    FREM,
    FCMP,
    FPTOUI,
    FPTOSI,
    UITOFP,
    SITOFP,
    /** Extends or truncates a floating-point number. */
    FPCAST,

    /** Truncates or zero-extends an integer or pointer. */
    RESIZE,
    SEXT,
    BITCAST,
    FREEZE,
    SELECT,
    PHI,
    EXTRACTVALUE,
    INSERTVALUE,
    EXTRACTELEMENT,
    INSERTELEMENT,
    SHUFFLEVECTOR,

    ALLOCA,
    /** A getelementptr: the base, then the indices that are not constant. */
    ADDRESS,
    LOAD,
    STORE,
    VAARG,
    /** The arguments, then the callee. */
    CALL,
    ASM,

    RET,
    /** Without an operand, one target; with a condition, the targets for true and for false. */
    BR,
    /** The value, then the cases; the first target is the default. */
    SWITCH,
    INDIRECTBR,
    UNREACHABLE,

    UNSUPPORTED
}
