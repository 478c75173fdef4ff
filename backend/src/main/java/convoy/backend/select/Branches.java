package convoy.backend.select;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Guards;
import convoy.common.job.CodeModel;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a machine can jump on a condition, other than by a guard. */
public final class Branches {
    /** With fewer registers than this, a branch that needs two of them for its operands is not worth it. */
    private static final int ENOUGH_REGISTERS = 8;

    private static final int[] MIRRORED = {1, 0, 2};

    /** A branch operation. {@code against} is the number to compare a condition with, or -1 if it takes one value. */
    public record Form(MachineOp operation, boolean relative, int against) {}

    private final InstructionInfo machine;
    private final Guards guards;
    private final CodeModel codeModel;

    public Branches(InstructionInfo machine, CodeModel codeModel) {
        this.machine = machine;
        this.guards = machine.target.guards();
        this.codeModel = codeModel;
    }

    private boolean hasGuardedJumps() {
        return guards.jumpsIfTrue() || guards.jumpsIfFalse();
    }

    /** A branch that makes the comparison itself and is taken if it holds, or if it does not. */
    public @Nullable Form comparing(Op comparison, boolean inverted) {
        // Branches compare 32 bits, which is enough for a condition but not for a 64-bit word.
        if (machine.target.wordBits() > Integer.SIZE) {
            return null;
        }
        if (hasGuardedJumps() && machine.target.convention().limit() < ENOUGH_REGISTERS) {
            return null;
        }
        String sign = comparison == Op.GTU ? "u" : "";
        return switch (comparison) {
            case EQ -> inverted ? find("bne", "bne", 0) : find("beq", "beq", 0);
            case GT, GTU -> inverted ? find("ble" + sign, "bge" + sign, 0) : find("bgt" + sign, "blt" + sign, 0);
            default -> null;
        };
    }

    /** A branch that is taken if a condition is 1, or if it is 0. */
    public @Nullable Form testing(boolean inverted) {
        int taken = inverted ? 0 : 1;
        return Stream.of(
                        find(inverted ? "bz" : "bnz", "", -1),
                        find(inverted ? "bz1" : "bnz1", "", -1),
                        find("beq", "beq", taken),
                        find("bne", "bne", 1 - taken),
                        inverted ? find("ble", "bge", 0) : find("bgt", "blt", 0),
                        inverted ? find("bleu", "bgeu", 0) : find("bgtu", "bltu", 0),
                        inverted ? find("blt", "bgt", 1) : find("bge", "ble", 1),
                        inverted ? find("bltu", "bgtu", 1) : find("bgeu", "bleu", 1))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Form find(String name, String mirrored, int against) {
        long reach = 1L << codeModel.codeBits();
        for (String suffix :
                machine.target.immediates().canEncode(-reach, reach - 1) ? List.of("", "r") : List.of("")) {
            MachineOp operation = against < 0
                    ? machine.named(name + suffix)
                    : machine.either(name + suffix, mirrored + suffix, MIRRORED);
            if (operation != null) {
                return new Form(operation, !suffix.isEmpty(), against);
            }
        }
        return null;
    }

    /** Whether the machine can branch at all. If not, it computes the address to jump to. */
    public boolean exist() {
        return hasGuardedJumps() || testing(false) != null || testing(true) != null;
    }

    /** Whether every branch is a jump guarded by a register, which looks at the lowest bit alone. */
    public boolean useGuardRegisters() {
        return hasGuardedJumps() && !guards.inPort() && testing(false) == null && testing(true) == null;
    }

    /** How many registers a jump may need for its own operands. */
    public int operandRegisters() {
        boolean compares = Stream.of(Op.EQ, Op.GT, Op.GTU)
                .anyMatch(op -> comparing(op, false) != null || comparing(op, true) != null);
        boolean guarded = hasGuardedJumps()
                && !guards.inPort()
                && (guards.canJump(false) || testing(false) == null)
                && (guards.canJump(true) || testing(true) == null);
        int target = machine.target.immediates().canEncode(0, Word.ones(codeModel.codeBits())) ? 0 : 1;
        return target + (compares || guards.inPort() ? 2 : guarded ? 0 : 1);
    }
}
