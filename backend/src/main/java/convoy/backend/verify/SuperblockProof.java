package convoy.backend.verify;

import convoy.backend.allocate.Superblock;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import convoy.common.operation.Operation;
import convoy.common.program.Constant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One step of the {@link AllocationChecker}'s induction: runs a superblock's MIR and its sequence side by side.
 *
 * <p>It assumes that the superblock's homes hold on entry. It guarantees that the exits are the MIR's edges, in their
 * order and on their conditions, and that each leaves in registers and slots what its target assumes.
 */
final class SuperblockProof {
    private final FunctionFacts function;
    private final Convention convention;
    private final Terms terms;
    private final Superblock superblock;
    private final BitSet untouched;
    private final MirRun mir;
    private final SequenceRun code;

    /** On entry, then at the exit under check. An exit guarantees only the registers that it demands. */
    private final Map<Integer, Term> registers = new HashMap<>();

    /** {@code untouched} are the registers that hold the caller's value throughout the function. */
    SuperblockProof(FunctionFacts function, Sequence sequence, BitSet untouched) {
        this.function = function;
        this.untouched = untouched;
        convention = function.convention;
        terms = function.terms;
        superblock = sequence.dependences().superblock;
        boolean first = superblock.head().equals(function.mir.entry());
        mir = new MirRun(function, function.mir.growsStack && !first ? terms.fresh("Stack") : function.frame.base);
        Map<Long, Term> slots = new HashMap<>();
        if (first) {
            for (Value value : sequence.dependences().entering) {
                if (value.entryLocation != Value.NOWHERE) {
                    registers.put(value.entryLocation, function.onEntry(value.entryLocation));
                }
            }
        } else {
            assumeHomes(slots);
        }
        code = new SequenceRun(function, sequence, mir.actions, registers, slots);
    }

    private void assumeHomes(Map<Long, Term> slots) {
        superblock.homes.forEach((node, home) -> {
            if (home.register() != Superblock.Home.NONE) {
                registers.put(home.register(), mir.valueOf(node));
            }
            if (home.slot() != Superblock.Home.NONE) {
                slots.put(function.plan.frame().slotOffset(home.slot()), mir.valueOf(node));
            }
        });
        List<Integer> saved = function.plan.allocation.saved();
        for (int i = 0; i < saved.size(); i++) {
            if (superblock.beforeSaves) {
                registers.put(saved.get(i), function.onEntry(saved.get(i)));
            } else {
                slots.put(function.saveOffset(i), function.onEntry(saved.get(i)));
            }
        }
        registers.put(convention.stackPointer(), mir.stackPointer);
        if (function.mir.growsStack) {
            registers.put(convention.framePointer(), function.frame.base);
        } else if (untouched.get(convention.framePointer())) {
            registers.put(convention.framePointer(), function.onEntry(convention.framePointer()));
        }
        Node call = superblock.precedingCall();
        int[] results = call == null ? new int[0] : function.resultRegisters(call.detail(Call.class));
        for (int i = 0; call != null && i < results.length; i++) {
            registers.put(results[i], function.resultOf(call, i));
        }
    }

    void run() {
        List<Block> blocks = superblock.blocks;
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            block.nodes.forEach(mir::run);
            Block onward = leave(block);
            Block next = i + 1 < blocks.size() ? blocks.get(i + 1) : null;
            if (next == null && onward != null) {
                goTo(block, onward);
            } else if (next != null && (!next.equals(onward) || next.predecessors.size() > 1)) {
                throw new Mismatch(next + " is not entered from " + block + " alone");
            }
        }
        if (!code.hasEnded()) {
            throw new Mismatch("there are instructions after the last exit");
        }
    }

    /** Checks the exit that a block's end needs, and returns the successor that remains if it is not taken. */
    private @Nullable Block leave(Block block) {
        Node call = Superblock.callEnding(block);
        Node end = block.end;
        if (call != null) {
            call(call, block);
            return null;
        }
        switch (end.op) {
            case JUMP -> {
                return block.successors.get(0);
            }
            case BRANCH -> {
                Block taken = block.counted ? repeat(block) : branch(block);
                return block.successors.get(1 - block.successors.indexOf(taken));
            }
            case JUMP_TO -> {
                jump(nextExit(true), mir.valueOf(end.input(0)));
                block.successors.forEach(successor -> enter(block, successor));
            }
            case RETURN -> {
                jump(nextExit(true), mir.valueOf(end.input(0)));
                pass(convention.results(), end, 1);
                restoreCaller();
            }
            case TAIL_CALL -> {
                jump(nextExit(true), mir.valueOf(end.input(1)));
                pass(convention.arguments(), end, 2);
                expect(convention.returnAddress(), mir.valueOf(end.input(0)));
                if (!function.plan.allocation.kept().stream().allMatch(function.keptBy(end)::get)) {
                    throw new Mismatch("a tail call changes a register that the function is to keep");
                }
                restoreCaller();
            }
            case LONG_JUMP -> {
                Term[] context = new Term[3];
                Arrays.setAll(context, i -> mir.load(mir.word(mir.valueOf(end.input(0)), i)));
                jump(nextExit(true), context[0]);
                pass(convention.results(), end, 1);
                expect(convention.stackPointer(), context[1]);
                expect(convention.framePointer(), context[2]);
            }
            default -> nextExit(true);
        }
        return null;
    }

    private MachineInstr nextExit(boolean last) {
        MachineInstr exit = code.nextExit();
        require(exit.exit().last() == last && (!last || exit.guard == null), exit);
        registers.clear();
        exit.demands.forEach(demand -> registers.put(demand.place(), code.valueOf(demand.value())));
        return exit;
    }

    private static void require(boolean fits, MachineInstr exit) {
        if (!fits) {
            throw new Mismatch(exit + " is not the exit that the MIR has there");
        }
    }

    /** A jump on no condition. */
    private void jump(MachineInstr exit, Term target) {
        require(exit.operation != null && exit.operation.name().equals("jump"), exit);
        Mismatch.unlessEqual(exit, target, code.valueOf(exit.inputs[0]));
    }

    /** The address that a jump to a block must have. Its offset is proved when the moves are. */
    private Term addressFor(MachineInstr exit, Block to) {
        require(exit.exit().address() >= 0, exit);
        CodeAddresses.Place place = function.plan.addresses.get(exit.exit().address());
        require(place.superblock().equals(function.superblockAt(to)), exit);
        return function.algebra.codeAddress(place);
    }

    private void goTo(Block from, Block to) {
        MachineInstr exit = nextExit(true);
        Superblock target = function.superblockAt(to);
        require(target.equals(exit.exit().target()), exit);
        if (to.counted) {
            require(
                    from.end.op == Op.JUMP
                            && exit.operation != null
                            && exit.operation.name().equals(Meaning.HARDWARE_LOOP),
                    exit);
            Mismatch.unlessEqual(exit, mir.valueOf(from.end.input(0)), code.valueOf(exit.inputs[0]));
            require(
                    exit.inputs[1].immediate instanceof Constant.Reference length
                            && length.symbol().equals(CodeAddresses.SYMBOL)
                            && function.plan
                                    .addresses
                                    .loopLength((int) length.addend())
                                    .isPresent()
                            && function.plan
                                    .addresses
                                    .get((int) length.addend())
                                    .superblock()
                                    .equals(target),
                    exit);
        } else if (exit.operation != null) {
            jump(exit, addressFor(exit, to));
        }
        establish(from, target);
    }

    private Block repeat(Block block) {
        MachineInstr exit = nextExit(false);
        require(exit.operation == null && block.equals(superblock.head()), exit);
        establish(block, superblock);
        return block;
    }

    private Block branch(Block block) {
        MachineInstr exit = nextExit(false);
        Superblock target = exit.exit().target();
        if (target == null || exit.operation == null || !block.successors.contains(target.head())) {
            throw new Mismatch(exit + " follows no edge of " + block);
        }
        Meaning meaning = function.hardware.meaning(exit.operation.name());
        Term[] inputs = code.inputsOf(exit);
        Term test = meaning.takenIf(terms, inputs);
        require(exit.guard == null || test.equals(terms.always), exit);
        Term taken = exit.guard == null ? test : code.guardOf(exit);
        Term condition = mir.valueOf(block.end.input(0));
        if (!BranchCondition.matches(
                terms, taken, condition, block.successors.get(0).equals(target.head()))) {
            throw new Mismatch(exit + " is taken if " + taken + ", but " + block + " branches on " + condition);
        }
        Term address = addressFor(exit, target.head());
        Mismatch.unlessEqual(
                exit, meaning.relative ? function.algebra.distanceTo(address) : address, inputs[inputs.length - 1]);
        enter(block, target.head());
        return target.head();
    }

    private void call(Node node, Block block) {
        Call call = node.detail(Call.class);
        Block continuation = block.successors.get(0);
        MachineInstr exit = nextExit(true);
        if (call.assembly() != null) {
            require(exit.operation == null, exit);
        } else if (exit.exit().kind() == Exit.Kind.CALL) {
            require(
                    function.hardware
                            .meaning(exit.operation().name())
                            .definition
                            .has(Operation.Property.CALL),
                    exit);
            Mismatch.unlessEqual(exit, mir.valueOf(node.input(0)), code.valueOf(exit.inputs[0]));
        } else {
            jump(exit, mir.valueOf(node.input(0)));
            expect(
                    convention.returnAddress(),
                    function.algebra.codeAddress(new CodeAddresses.Place(function.superblockAt(continuation), 0)));
        }
        pass(function.argumentRegisters(node), node, 1);
        BitSet kept = function.keptBy(node);
        registers.keySet().removeIf(register -> !isPointer(register) && !kept.get(register));
        enter(block, continuation);
    }

    /** Whether the frame is found by a register, which every call keeps. */
    private boolean isPointer(int register) {
        return register == convention.stackPointer()
                || (function.mir.growsStack && register == convention.framePointer());
    }

    private void pass(int[] places, Node node, int first) {
        for (int i = 0; i < places.length && first + i < node.inputs.length; i++) {
            expect(places[i], mir.valueOf(node.input(first + i)));
        }
    }

    private void restoreCaller() {
        expect(
                convention.stackPointer(),
                function.mir.growsStack ? function.onEntry(convention.stackPointer()) : function.frame.top);
        for (int register : function.plan.allocation.kept().stream().toArray()) {
            if (!untouched.get(register)) {
                expect(register, function.onEntry(register));
            }
        }
    }

    /** An edge other than the two of a hardware loop. */
    private void enter(Block from, Block to) {
        if (to.counted) {
            throw new Mismatch(from + " enters the hardware loop " + to + " without starting it");
        }
        establish(from, function.superblockAt(to));
    }

    /** Checks all that {@link #assumeHomes} assumes for the target. */
    private void establish(Block from, Superblock target) {
        Block to = target.head();
        target.homes.forEach((node, home) -> {
            boolean phi = node.op == Op.PHI && to.equals(node.block);
            Term value = mir.valueOf(phi ? to.incoming(node, from) : node);
            if (home.register() != Superblock.Home.NONE) {
                expect(home.register(), value);
            }
            if (home.slot() != Superblock.Home.NONE) {
                expectInSlot(function.plan.frame().slotOffset(home.slot()), value);
            }
        });
        List<Integer> saved = function.plan.allocation.saved();
        for (int i = 0; i < saved.size(); i++) {
            if (target.beforeSaves) {
                expect(saved.get(i), function.onEntry(saved.get(i)));
            } else {
                expectInSlot(function.saveOffset(i), function.onEntry(saved.get(i)));
            }
        }
        expect(convention.stackPointer(), function.mir.growsStack ? mir.stackPointer : function.frame.base);
        if (function.mir.growsStack) {
            expect(convention.framePointer(), function.frame.base);
        }
    }

    private void expect(int register, Term value) {
        Term actual = registers.get(register);
        if (!value.equals(actual)) {
            throw mismatch(function.hardware.nameOf(register), value, actual);
        }
    }

    private void expectInSlot(long offset, Term value) {
        Term actual = code.slots.get(offset);
        if (!value.equals(actual)) {
            throw mismatch("the slot at offset " + offset, value, actual);
        }
    }

    private static Mismatch mismatch(String place, Term expected, @Nullable Term actual) {
        return new Mismatch("after an exit, " + place + " holds " + (actual == null ? "nothing known" : actual)
                + " instead of " + expected);
    }
}
