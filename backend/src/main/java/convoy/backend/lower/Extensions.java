package convoy.backend.lower;

import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Which extension the users of each narrow integer need. The upper bits of its word are otherwise left as they come, and
 * every such user extends it anew. A load or a phi that gives the right bits at once spares them that.
 */
final class Extensions {
    private final Set<IrValue> signed = new HashSet<>();
    private final Set<IrValue> unsigned = new HashSet<>();

    Extensions(IrFunction function) {
        for (List<IrValue> block : function.blocks()) {
            block.forEach(this::note);
        }
    }

    private void note(IrValue user) {
        switch (user.opcode()) {
            case SEXT, ASHR, SDIV, SREM, SITOFP -> signed.addAll(user.operands());
            case LSHR, UDIV, UREM, UITOFP, SWITCH -> unsigned.addAll(user.operands());
            case RESIZE -> {
                if (user.type().bits() > user.operand(0).type().bits()) {
                    unsigned.add(user.operand(0));
                }
            }
            case ICMP -> {
                boolean ordersBySign = predicate(user).startsWith("s") && !testsSign(user);
                (ordersBySign ? signed : unsigned).addAll(user.operands());
            }
            default -> {}
        }
    }

    private static String predicate(IrValue comparison) {
        return comparison.detail(IrDetail.Comparison.class).predicate();
    }

    /** Whether a comparison is {@code x < 0} or {@code x > -1}, which look at one bit and work with either extension. */
    private static boolean testsSign(IrValue comparison) {
        IrValue constant = comparison.operand(1);
        int ones = constant.opcode() == IrOpcode.NUMBER
                ? constant.detail(IrDetail.Bits.class).value().bitCount()
                : constant.opcode() == IrOpcode.ZERO ? 0 : -1;
        return predicate(comparison).equals("slt")
                ? ones == 0
                : predicate(comparison).equals("sgt") && ones == constant.type().bits();
    }

    boolean wantsSign(IrValue value) {
        return signed.contains(value);
    }

    boolean wantsZeros(IrValue value) {
        return unsigned.contains(value);
    }
}
