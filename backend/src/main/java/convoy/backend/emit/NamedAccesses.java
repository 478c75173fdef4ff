package convoy.backend.emit;

import convoy.common.debug.DebugProcedure;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds what a function does with the variables that it names. */
final class NamedAccesses {
    private static final List<String> BLOCK_WRITES = List.of("llvm.memcpy.", "llvm.memmove.", "llvm.memset.");

    private final Set<String> read = new TreeSet<>();
    private final Set<String> written = new TreeSet<>();
    private final Set<String> exposed = new TreeSet<>();
    private boolean throughPointers;

    private NamedAccesses() {}

    static DebugProcedure.Accesses of(IrFunction function) {
        NamedAccesses found = new NamedAccesses();
        function.blocks().forEach(block -> block.forEach(found::note));
        return new DebugProcedure.Accesses(
                List.copyOf(found.read), List.copyOf(found.written), List.copyOf(found.exposed), found.throughPointers);
    }

    private void note(IrValue instruction) {
        switch (instruction.opcode()) {
            case LOAD -> access(instruction.operand(0), read);
            case STORE -> {
                expose(instruction.operand(0));
                write(instruction.operand(1));
            }
            // Its users decide about the base.
            case ADDRESS -> instruction.operands().stream().skip(1).forEach(this::expose);
            default -> {
                throughPointers |= instruction.opcode() == IrOpcode.ASM;
                boolean writes = writesBlock(instruction);
                if (writes) {
                    write(instruction.operand(0));
                }
                instruction.operands().stream().skip(writes ? 1 : 0).forEach(this::expose);
            }
        }
    }

    private static boolean writesBlock(IrValue instruction) {
        if (instruction.opcode() != IrOpcode.CALL) {
            return false;
        }
        IrValue callee = instruction.operand(instruction.operands().size() - 1);
        return callee.opcode() == IrOpcode.GLOBAL
                && BLOCK_WRITES.stream()
                        .anyMatch(callee.detail(IrDetail.Global.class).name()::startsWith);
    }

    private void write(IrValue address) {
        throughPointers |= !access(address, written) && base(address).opcode() != IrOpcode.ALLOCA;
    }

    /** Returns whether the address lies in a named variable. */
    private boolean access(IrValue address, Set<String> names) {
        IrValue base = base(address);
        if (base.opcode() != IrOpcode.GLOBAL) {
            expose(base);
            return false;
        }
        names.add(base.detail(IrDetail.Global.class).name());
        return true;
    }

    private void expose(IrValue value) {
        IrValue base = base(value);
        switch (base.opcode()) {
            case GLOBAL -> {
                if (!base.detail(IrDetail.Global.class).isFunction()) {
                    exposed.add(base.detail(IrDetail.Global.class).name());
                }
            }
            // These can be constant expressions, which no block lists.
            case RESIZE, BITCAST, AGGREGATE, ADD, SUB ->
                base.operands().stream().filter(NamedAccesses::mayBeConstant).forEach(this::expose);
            default -> {}
        }
    }

    /** Keeps {@link #expose} from following chains of arithmetic, whose links are all noted anyway. */
    private static boolean mayBeConstant(IrValue value) {
        return value.opcode() != IrOpcode.ADD && value.opcode() != IrOpcode.SUB;
    }

    private static IrValue base(IrValue address) {
        IrValue base = address;
        // Unreachable code may use its own result.
        while (base.opcode() == IrOpcode.ADDRESS && base.operand(0) != base) {
            base = base.operand(0);
        }
        return base;
    }
}
