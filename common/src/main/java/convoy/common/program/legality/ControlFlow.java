package convoy.common.program.legality;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which instructions of a procedure can follow which, as far as the instructions themselves tell. */
final class ControlFlow {
    private final int[] jumpTarget;
    private final BitSet neverFallsThrough = new BitSet();
    private final BitSet decisions = new BitSet();

    ControlFlow(
            MachineIndex index,
            OperationSet operations,
            String procedure,
            List<Instruction> code,
            Legality.Report report) {
        jumpTarget = new int[code.size()];
        Arrays.fill(jumpTarget, -1);
        ControlUnit control = index.machine().controlUnit();
        int delaySlots = control == null ? 0 : control.delaySlots();
        int busyUntil = -1;
        Move previous = null;
        int previousEnd = -1;
        for (int address = 0; address < code.size(); address++) {
            for (Move move : code.get(address).moves()) {
                Operation transfer = transfer(index, operations, move);
                if (transfer == null) {
                    continue;
                }
                int last = address + delaySlots;
                if (last >= code.size()) {
                    report.add(address, Notation.of(move) + ": its delay slots run past the end of the procedure");
                    continue;
                }
                if (move.guard() == null && (transfer.inputs().size() == 1 || transfer.has(Operation.Property.CALL))) {
                    if (address <= busyUntil) {
                        report.add(address, Notation.of(move) + ": lies in the delay slots of another transfer");
                    }
                    busyUntil = last;
                    neverFallsThrough.set(last);
                }
                if (previous != null
                        && address <= previousEnd
                        && GuardRelations.areOpposite(previous, move)
                        && transfer.inputs().size() == 1) {
                    // Had the earlier jump not been taken, this one is.
                    neverFallsThrough.set(last);
                }
                previous = transfer.inputs().size() == 1 ? move : null;
                previousEnd = last;
                decisions.set(last);
                Constant.Reference target = target(code, address, move, delaySlots);
                if (target != null && target.symbol().equals(procedure)) {
                    if (target.addend() < 0 || target.addend() > code.size()) {
                        report.add(address, Notation.of(move) + ": the target lies outside the procedure");
                    } else if (target.addend() < code.size()) {
                        jumpTarget[last] = (int) target.addend();
                    }
                }
            }
        }
    }

    private static @Nullable Operation transfer(MachineIndex index, OperationSet operations, Move move) {
        if (!(move.destination() instanceof Terminal.UnitPort port) || !index.isControlUnit(port.unit())) {
            return null;
        }
        UnitOperation started = Triggers.started(index, move);
        return started == null
                ? null
                : operations
                        .find(started.name())
                        .filter(found -> found.has(Operation.Property.BRANCH) || found.has(Operation.Property.CALL))
                        .orElse(null);
    }

    /** The whole address that the trigger carries, directly or from a long immediate written just before. */
    private static Constant.@Nullable Reference target(
            List<Instruction> code, int address, Move trigger, int delaySlots) {
        Constant value = trigger.source() instanceof Terminal.ShortImmediate immediate ? immediate.value() : null;
        if (value == null && address > 0 && delaySlots > 0) {
            for (Instruction.LongImmediate immediate : code.get(address - 1).immediates()) {
                value = immediate.destination().equals(trigger.source()) ? immediate.value() : value;
            }
        }
        return value instanceof Constant.Reference reference && reference.shift() == 0 ? reference : null;
    }

    /** Adds the instructions that can run right after this one. */
    void addSuccessors(int address, Set<Integer> successors) {
        if (fallsThrough(address) && address + 1 < jumpTarget.length) {
            successors.add(address + 1);
        }
        if (jumpTarget[address] >= 0) {
            successors.add(jumpTarget[address]);
        }
    }

    /** Whether the next instruction can run right after this one. */
    boolean fallsThrough(int address) {
        return !neverFallsThrough.get(address);
    }

    /** Whether a jump may take effect after this instruction. */
    boolean endsDelaySlots(int address) {
        return decisions.get(address);
    }
}
