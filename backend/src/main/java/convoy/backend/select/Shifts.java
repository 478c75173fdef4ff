package convoy.backend.select;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.List;

/** Shifts, rotations and sign extensions from whichever of them a machine has. */
final class Shifts {
    /** The longest chain of fixed shifts that is worth writing out when code should be small. */
    private static final int MAX_CHAIN_FOR_SIZE = 6;

    /** A distance with no more unknown bits than this is handled bit by bit, and not by a call. */
    private static final int MAX_SELECTS = 2;

    /** About what a trip through the stack costs, with its addresses and its wait. */
    private static final int MEMORY_MOVES = 12;

    /** From here on, two shifts of which one goes through the stack beat a rotation bit by bit. */
    private static final int SHORT_ROTATION = 5;

    /** So many doublings take no longer than a multiplier's usual latency. */
    private static final int MAX_DOUBLINGS = 3;

    /** Moving one bit from the top to the bottom takes a comparison and two additions. */
    private static final int OPERATIONS_PER_BIT = 3;

    /** And so many moves, with their results bypassed. */
    private static final int MOVES_PER_BIT = 5;

    private final Legalizer build;
    private final MemoryShifts memory;

    Shifts(Legalizer build) {
        this.build = build;
        this.memory = new MemoryShifts(build);
    }

    Node shift(Op op, Node value, Node distance) {
        InstructionInfo machine = build.machine;
        if (distance.isNumber()) {
            return byConstant(op, value, (int) distance.number);
        }
        if (machine.has(op)) {
            return build.direct(op, value, distance);
        }
        if (op != Op.SHL && machine.has(other(op))) {
            Node sign = build.number(build.word.signBit());
            if (op == Op.SHR) {
                Node shiftedSign = build.make(Op.SHRU, sign, distance);
                return build.make(
                        Op.SUB, build.make(Op.XOR, build.make(Op.SHRU, value, distance), shiftedSign), shiftedSign);
            }
            Node copies = build.make(Op.SHL, build.make(Op.SHR, sign, distance), 1);
            return build.make(Op.AND, build.make(Op.SHR, value, distance), build.make(Op.XOR, copies, -1));
        }
        long possible = KnownBits.maximum(distance, build.word) & (build.word.bits() - 1);
        if (Long.bitCount(possible) <= MAX_SELECTS && !build.forSize) {
            Node result = value;
            for (long rest = possible; rest != 0; rest &= rest - 1) {
                long step = Long.lowestOneBit(rest);
                Node wanted = build.make(Op.GTU, build.make(Op.AND, distance, step), 0);
                result = build.select(wanted, build.make(op, result, step), result);
            }
            return result;
        }
        return build.emulate(routineFor(op), value, distance);
    }

    private static Op other(Op rightShift) {
        return rightShift == Op.SHR ? Op.SHRU : Op.SHR;
    }

    private Node byConstant(Op op, Node value, int distance) {
        InstructionInfo machine = build.machine;
        Word word = build.word;
        if (machine.fixedShift(op, distance) != null) {
            return fixed(op, value, distance);
        }
        if (machine.has(op)) {
            return build.direct(op, value, build.number(distance));
        }
        if (op != Op.SHL && distance == word.bits() - 1) {
            Node negative = build.make(Op.GT, build.number(0), value);
            return op == Op.SHRU ? negative : build.negate(negative);
        }
        if (op == Op.SHL && distance > MAX_DOUBLINGS && machine.has(Op.MUL)) {
            return build.as(
                    machine.of(Op.MUL),
                    new Node[] {value, build.number(1L << distance)},
                    op,
                    value,
                    build.number(distance));
        }
        if (op != Op.SHL && (machine.has(other(op)) || machine.fixedShift(op, 1) == null)) {
            Node shifted = build.make(other(op), value, distance);
            if (op == Op.SHRU) {
                return build.make(Op.AND, shifted, Word.ones(word.bits() - distance));
            }
            return extendFromZeros(shifted, word.bits() - distance);
        }
        List<Integer> steps = steps(op, distance);
        if (build.forSize && steps.size() > MAX_CHAIN_FOR_SIZE && !build.isEmulating()) {
            return build.emulate(routineFor(op), value, build.number(distance));
        }
        int kept = word.bits() - distance;
        int jump = memory.reach(op, distance);
        int throughMemory =
                jump == 0 || build.forSize ? Integer.MAX_VALUE : MEMORY_MOVES + moves(op, steps(op, distance - jump));
        if (op == Op.SHRU && OPERATIONS_PER_BIT * kept < steps.size() + 2 && MOVES_PER_BIT * kept <= throughMemory) {
            return topBits(value, kept);
        }
        if (throughMemory < moves(op, steps)) {
            return build.make(op, memory.shift(op, value, jump), distance - jump);
        }
        Node result = value;
        for (int step : steps) {
            result =
                    machine.fixedShift(op, step) != null ? fixed(op, result, step) : build.make(Op.ADD, result, result);
        }
        return result;
    }

    /** The fixed distances that add up to this one. */
    private List<Integer> steps(Op op, int distance) {
        InstructionInfo machine = build.machine;
        Word word = build.word;
        List<Integer> steps = new ArrayList<>();
        for (int rest = distance, step = word.bits() / 2; rest > 0; ) {
            if (step <= rest && (step == 1 || machine.fixedShift(op, step) != null)) {
                steps.add(step);
                rest -= step;
            } else {
                step /= 2;
            }
        }
        return steps;
    }

    /** A fixed shift has one operand, and adding a value to itself two. */
    private int moves(Op op, List<Integer> steps) {
        return steps.stream()
                .mapToInt(step -> build.machine.fixedShift(op, step) != null ? 1 : 2)
                .sum();
    }

    /** Collects the top bits one at a time from the sign, which beats shifting all the others out. */
    private Node topBits(Node value, int count) {
        Node result = build.number(0);
        Node rest = value;
        for (int i = 0; i < count; i++) {
            result = build.make(Op.ADD, build.make(Op.ADD, result, result), build.make(Op.GT, build.number(0), rest));
            rest = build.make(Op.ADD, rest, rest);
        }
        return result;
    }

    private Node fixed(Op op, Node value, int distance) {
        return build.as(
                requireNonNull(build.machine.fixedShift(op, distance)),
                new Node[] {value},
                op,
                value,
                build.number(distance));
    }

    Node rotate(Node value, Node distance) {
        InstructionInfo machine = build.machine;
        int mask = build.word.bits() - 1;
        if (machine.has(Op.ROTL)) {
            return build.direct(Op.ROTL, value, distance);
        }
        Node opposite = build.make(Op.AND, build.negate(distance), mask);
        MachineOp right = machine.named(machine.names.word("rotr"));
        if (right != null) {
            return build.machine(right, value, opposite);
        }
        if (distance.isNumber()
                && !build.forSize
                && !machine.has(Op.SHL)
                && machine.fixedShift(Op.SHRU, 2) == null
                && !machine.has(Op.SHRU)
                && OPERATIONS_PER_BIT * distance.number < mask
                && (distance.number < SHORT_ROTATION || memory.reach(Op.SHRU, mask + 1 - (int) distance.number) == 0)) {
            Node result = value;
            for (int i = 0; i < distance.number; i++) {
                result = build.make(
                        Op.ADD, build.make(Op.GT, build.number(0), result), build.make(Op.ADD, result, result));
            }
            return result;
        }
        return build.make(
                Op.OR,
                build.make(Op.SHL, value, build.make(Op.AND, distance, mask)),
                build.make(Op.SHRU, value, opposite));
    }

    Node signExtend(Node value, int bits) {
        MachineOp direct = build.machine.signExtension(bits);
        if (direct != null) {
            return build.as(direct, new Node[] {value}, Op.SEXT, value, build.number(bits));
        }
        if (bits > 1 && build.machine.has(Op.SHL) && build.machine.has(Op.SHR)) {
            long distance = (long) build.word.bits() - bits;
            return build.make(Op.SHR, build.make(Op.SHL, value, distance), distance);
        }
        return extendFromZeros(build.extend(value, bits, false), bits);
    }

    private Node extendFromZeros(Node value, int bits) {
        long sign = 1L << (bits - 1);
        return bits == 1 ? build.negate(value) : build.make(Op.ADD, build.make(Op.XOR, value, sign), -sign);
    }

    private static String routineFor(Op op) {
        return op == Op.SHL ? "ashl" : op == Op.SHR ? "ashr" : "lshr";
    }
}
