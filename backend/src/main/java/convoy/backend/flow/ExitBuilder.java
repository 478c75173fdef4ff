package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.allocate.Superblocks;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import convoy.backend.select.Branches;
import convoy.backend.select.FormHardwareLoops;
import convoy.common.program.Constant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the ends of a superblock's blocks into exits, each with the values that its target expects. */
final class ExitBuilder {
    private final DependenceGraphBuilder dependences;
    private final FunctionPlan plan;
    private final InstructionInfo machine;
    private final Convention convention;
    private final Branches branches;
    private final @Nullable Superblock next;
    private final List<MachineInstr.Demand> demands = new ArrayList<>();
    private final List<MachineInstr.Demand> stores = new ArrayList<>();

    /** For each conditional exit so far, the condition if the exit is taken when that is true. */
    private final List<@Nullable Node> takenIfTrue = new ArrayList<>();

    /** The part of the superblock's runs that have not left by an earlier exit. */
    private double remaining = 1;

    ExitBuilder(DependenceGraphBuilder dependences, @Nullable Superblock next) {
        this.dependences = dependences;
        this.plan = dependences.plan;
        this.machine = plan.machine;
        this.convention = machine.target.convention();
        this.branches = new Branches(machine, plan.codeModel);
        this.next = next;
    }

    void leave(Block block) {
        Node call = Superblock.callEnding(block);
        Node end = block.end;
        if (call != null) {
            call(call, block);
            return;
        }
        switch (end.op) {
            case JUMP -> goTo(block, block.successors.get(0));
            case BRANCH -> {
                if (block.counted) {
                    repeat(block);
                } else {
                    branch(block);
                }
            }
            case JUMP_TO -> {
                enter(block, block.successors.get(0));
                exit(Exit.Kind.JUMP, jump(), dependences.value(end.input(0)));
            }
            case RETURN -> {
                pass(convention.results(), end.inputs, 1);
                leaveFunction(Exit.Kind.RETURN, dependences.value(end.input(0)));
            }
            case TAIL_CALL -> {
                pass(convention.arguments(), end.inputs, 2);
                demands.add(new MachineInstr.Demand(convention.returnAddress(), dependences.value(end.input(0))));
                leaveFunction(Exit.Kind.JUMP, dependences.value(end.input(1)));
            }
            case LONG_JUMP -> longJump(end);
            default -> exit(Exit.Kind.FALL, null);
        }
    }

    private MachineOp jump() {
        return requireNonNull(machine.named("jump"));
    }

    private Superblock superblockOf(Block block) {
        return plan.allocation.superblocks().of(block);
    }

    private boolean staysInside(Block successor) {
        return superblockOf(successor).head() != successor;
    }

    private void goTo(Block from, Block to) {
        if (staysInside(to)) {
            return;
        }
        enter(from, to);
        Superblock target = superblockOf(to);
        if (to.counted) {
            Value length = dependences.constant(dependences.localAddress(plan.addresses.addLength(target)));
            finish(
                    new Exit(Exit.Kind.JUMP, target, -1, remaining, true, 0),
                    FormHardwareLoops.operation(machine),
                    dependences.value(from.end.input(0)),
                    length);
        } else if (target == next) {
            finish(new Exit(Exit.Kind.FALL, target, -1, remaining, true, 0), null);
        } else {
            int address = plan.addresses.add(target);
            finish(
                    new Exit(Exit.Kind.JUMP, target, address, remaining, true, 0),
                    jump(),
                    dependences.constant(dependences.localAddress(address)));
        }
    }

    /** A hardware loop is the code up to this exit. What follows it runs once. */
    private void repeat(Block block) {
        enter(block, block);
        takenIfTrue.add(null);
        finish(new Exit(Exit.Kind.FALL, dependences.superblock, -1, block.chanceOf(block), false, 0), null);
        remaining -= block.chanceOf(block);
        goTo(block, block.successors.get(block.successors.get(0) == block ? 1 : 0));
    }

    private void branch(Block block) {
        Block first = block.successors.get(0);
        Block second = block.successors.get(1);
        boolean inverted = staysInside(first)
                || (!staysInside(second)
                        && (superblockOf(first) == next || (superblockOf(second) != next && block.probability < 0.5)));
        Block taken = inverted ? second : first;
        enter(block, taken);
        int address = plan.addresses.add(superblockOf(taken));
        Exit exit = new Exit(Exit.Kind.JUMP, superblockOf(taken), address, remaining * block.chanceOf(taken), false, 0);
        remaining -= exit.share();
        Node condition = block.end.input(0);
        boolean local = condition.block != null && superblockOf(condition.block) == dependences.superblock;
        Branches.Form fused = local ? branches.comparing(condition.op, inverted) : null;
        if (fused != null) {
            finish(
                    exit,
                    fused.operation(),
                    dependences.value(condition.input(0)),
                    dependences.value(condition.input(1)),
                    target(fused, address));
        } else {
            MachineInstr jump = test(exit, dependences.value(condition), inverted);
            jump.exitsToPass = jump.guard == null || jump.inverted != inverted
                    ? jump.exitsToPass
                    : exitsToPass(condition, inverted);
        }
        takenIfTrue.add(inverted ? null : condition);
        goTo(block, inverted ? first : second);
    }

    /** Of the tests of one value against several numbers, at most one holds, so their jumps can be under way together. */
    private int exitsToPass(Node condition, boolean inverted) {
        int count = takenIfTrue.size();
        while (!inverted && count > 0 && areExclusive(takenIfTrue.get(count - 1), condition)) {
            count--;
        }
        return count == takenIfTrue.size() ? Integer.MAX_VALUE : count;
    }

    private static boolean areExclusive(@Nullable Node first, Node second) {
        return first != null
                && first.withNumber(Op.EQ)
                && second.withNumber(Op.EQ)
                && first.input(0) == second.input(0)
                && first.input(1).number != second.input(1).number;
    }

    private MachineInstr test(Exit exit, Value condition, boolean inverted) {
        Branches.Form form = branches.testing(inverted);
        if (machine.target.guards().canJump(inverted)) {
            MachineInstr instr = finish(exit, jump(), dependences.constant(dependences.localAddress(exit.address())));
            instr.guard = condition;
            instr.inverted = inverted;
            return instr;
        } else if (form == null) {
            return test(
                    exit,
                    machine.has(Op.XOR)
                            ? dependences.compute(Op.XOR, condition, dependences.number(1))
                            : dependences.compute(Op.SUB, dependences.number(1), condition),
                    !inverted);
        } else if (form.against() < 0) {
            return finish(exit, form.operation(), condition, target(form, exit.address()));
        } else {
            return finish(
                    exit,
                    form.operation(),
                    condition,
                    dependences.number(form.against()),
                    target(form, exit.address()));
        }
    }

    private Value target(Branches.Form form, int address) {
        int bits = plan.codeModel.codeBits();
        return dependences.constant(
                form.relative()
                        ? new Constant.Reference(CodeAddresses.SYMBOL, address, bits, 0, bits + 1, true, 0)
                        : dependences.localAddress(address));
    }

    private void call(Node node, Block block) {
        Call call = node.detail(Call.class);
        Block continuation = block.successors.get(0);
        InlineAssembly assembly = call.assembly();
        int[] registers = assembly != null ? assembly.argumentRegisters() : convention.arguments();
        int inRegisters = Math.min(call.fixedWords(), registers.length);
        for (int i = inRegisters + 1; i < node.inputs.length; i++) {
            dependences.storeWord(
                    dependences.offset(dependences.stackPointer, (i - inRegisters - 1L) * machine.target.wordBytes()),
                    dependences.value(node.input(i)));
        }
        pass(registers, Arrays.copyOf(node.inputs, inRegisters + 1), 1);
        enter(block, continuation);
        MachineOp operation = machine.named("call");
        if (assembly != null) {
            exit(Exit.Kind.FALL, null);
        } else if (operation != null) {
            exit(Exit.Kind.CALL, operation, dependences.value(node.input(0)));
        } else {
            demands.add(new MachineInstr.Demand(
                    convention.returnAddress(),
                    dependences.constant(dependences.localAddress(plan.addresses.add(superblockOf(continuation))))));
            exit(Exit.Kind.JUMP, jump(), dependences.value(node.input(0)));
        }
    }

    private void pass(int[] registers, Node[] inputs, int first) {
        for (int i = first; i < inputs.length; i++) {
            demands.add(new MachineInstr.Demand(registers[i - first], dependences.value(inputs[i])));
        }
    }

    private void leaveFunction(Exit.Kind kind, Value target) {
        for (int i = 0; i < dependences.saved.size(); i++) {
            demands.add(new MachineInstr.Demand(plan.allocation.saved().get(i), dependences.saved.get(i)));
        }
        demands.add(new MachineInstr.Demand(convention.stackPointer(), dependences.stackPointer));
        finish(
                new Exit(
                        kind,
                        null,
                        -1,
                        remaining,
                        true,
                        plan.function().growsStack ? 0 : plan.frame().size()),
                jump(),
                target);
    }

    private void longJump(Node end) {
        Value[] context = new Value[3];
        Arrays.setAll(
                context,
                i -> dependences.loadWord(
                        dependences.offset(dependences.value(end.input(0)), (long) i * machine.target.wordBytes())));
        demands.add(new MachineInstr.Demand(convention.results()[0], dependences.value(end.input(1))));
        demands.add(new MachineInstr.Demand(convention.framePointer(), context[2]));
        demands.add(new MachineInstr.Demand(convention.stackPointer(), dependences.setStackPointer(context[1])));
        exit(Exit.Kind.JUMP, jump(), context[0]);
    }

    /** Demands everything that a superblock expects on entry. */
    private void enter(Block from, Block to) {
        superblockOf(to).homes.forEach((node, home) -> {
            if (home.register() != Superblock.Home.NONE || home.slot() != Superblock.Home.NONE) {
                Value value = dependences.value(Superblocks.supplied(node, from, to));
                if (home.register() != Superblock.Home.NONE) {
                    demands.add(new MachineInstr.Demand(home.register(), value));
                }
                if (home.slot() != Superblock.Home.NONE) {
                    stores.add(new MachineInstr.Demand(home.slot(), value));
                }
            }
        });
        for (int i = 0; i < dependences.saved.size(); i++) {
            if (superblockOf(to).beforeSaves) {
                demands.add(new MachineInstr.Demand(plan.allocation.saved().get(i), dependences.saved.get(i)));
            } else {
                stores.add(new MachineInstr.Demand(plan.frame().saveSlot(i), dependences.saved.get(i)));
            }
        }
        demands.add(new MachineInstr.Demand(convention.stackPointer(), dependences.stackPointer));
        if (plan.function().growsStack) {
            demands.add(new MachineInstr.Demand(convention.framePointer(), dependences.frameBase));
        }
    }

    private void exit(Exit.Kind kind, @Nullable MachineOp operation, Value... inputs) {
        finish(new Exit(kind, null, -1, remaining, true, 0), operation, inputs);
    }

    private MachineInstr finish(Exit exit, @Nullable MachineOp operation, Value... inputs) {
        MachineInstr instr = dependences.add(MachineInstr.Kind.EXIT, 0, inputs);
        instr.exit = exit;
        instr.operation = operation;
        instr.speculable = false;
        instr.demands = List.copyOf(demands);
        instr.stores = List.copyOf(stores);
        demands.clear();
        stores.clear();
        return instr;
    }
}
