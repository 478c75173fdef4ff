package convoy.common.llvm.ir;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Move;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instruction, constant or parameter. Values are compared by identity. */
public final class IrValue {
    private static final int[] NO_BLOCKS = {};

    private final IrType type;
    private IrOpcode opcode = IrOpcode.UNSUPPORTED;
    private List<IrValue> operands = List.of();
    private int[] blocks = NO_BLOCKS;
    private @Nullable IrDetail detail;
    private Move.@Nullable SourceLine line;

    /** A value is created before it is defined because a phi can refer ahead. */
    public IrValue(IrType type) {
        this.type = type;
    }

    public IrValue define(IrOpcode opcode, List<IrValue> operands, @Nullable IrDetail detail) {
        this.opcode = opcode;
        this.operands = operands;
        this.detail = detail;
        return this;
    }

    public void setBlocks(int[] blocks) {
        this.blocks = blocks;
    }

    public void setLine(Move.@Nullable SourceLine line) {
        this.line = line;
    }

    public IrType type() {
        return type;
    }

    public IrOpcode opcode() {
        return opcode;
    }

    public List<IrValue> operands() {
        return operands;
    }

    public IrValue operand(int index) {
        return operands.get(index);
    }

    /** A terminator's targets, or the block that each operand of a phi comes from. */
    public int[] blocks() {
        return blocks;
    }

    public <T extends IrDetail> T detail(Class<T> kind) {
        return kind.cast(requireNonNull(detail));
    }

    public Move.@Nullable SourceLine line() {
        return line;
    }
}
