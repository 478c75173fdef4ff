package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Constant;
import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.allocate.Regions;
import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Call;
import convoy.worker.backend.mir.InlineAssembly;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.plugin.Convention;
import convoy.worker.backend.select.Branches;
import convoy.worker.backend.select.HardwareLoops;
import convoy.worker.backend.select.Repertoire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the ends of a region's blocks into exits, each with the values that its target expects. */
final class ExitBuilder {
    private final FlowBuilder flow;
    private final FunctionPlan plan;
    private final Repertoire machine;
    private final Convention convention;
    private final Branches branches;
    private final @Nullable Region next;
    private final List<Step.Demand> demands = new ArrayList<>();
    private final List<Step.Demand> stores = new ArrayList<>();

    /** The part of the region's runs that have not left by an earlier exit. */
    private double remaining = 1;

    ExitBuilder(FlowBuilder flow, @Nullable Region next) {
        this.flow = flow;
        this.plan = flow.plan;
        this.machine = plan.machine;
        this.convention = machine.target.convention();
        this.branches = new Branches(machine, plan.sizeClass);
        this.next = next;
    }

    void leave(Block block) {
        Node call = Region.callEnding(block);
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
                exit(Exit.Kind.JUMP, jump(), flow.value(end.input(0)));
            }
            case RETURN -> {
                pass(convention.results(), end.inputs, 1);
                leaveFunction(Exit.Kind.RETURN, flow.value(end.input(0)));
            }
            case TAIL_CALL -> {
                pass(convention.arguments(), end.inputs, 2);
                demands.add(new Step.Demand(convention.returnAddress(), flow.value(end.input(0))));
                leaveFunction(Exit.Kind.JUMP, flow.value(end.input(1)));
            }
            case LONG_JUMP -> longJump(end);
            default -> exit(Exit.Kind.FALL, null);
        }
    }

    private MachineOp jump() {
        return requireNonNull(machine.named("jump"));
    }

    private Region regionOf(Block block) {
        return plan.allocation.regions().of(block);
    }

    private boolean staysInside(Block successor) {
        return regionOf(successor).head() != successor;
    }

    private void goTo(Block from, Block to) {
        if (staysInside(to)) {
            return;
        }
        enter(from, to);
        Region target = regionOf(to);
        if (to.counted) {
            Value length = flow.constant(flow.localAddress(plan.addresses.addLength(target)));
            finish(
                    new Exit(Exit.Kind.JUMP, target, -1, remaining, true, 0),
                    HardwareLoops.operation(machine),
                    flow.value(from.end.input(0)),
                    length);
        } else if (target == next) {
            finish(new Exit(Exit.Kind.FALL, target, -1, remaining, true, 0), null);
        } else {
            int address = plan.addresses.add(target);
            finish(
                    new Exit(Exit.Kind.JUMP, target, address, remaining, true, 0),
                    jump(),
                    flow.constant(flow.localAddress(address)));
        }
    }

    /** A hardware loop is the code up to this exit. What follows it runs once. */
    private void repeat(Block block) {
        enter(block, block);
        finish(new Exit(Exit.Kind.FALL, flow.region, -1, block.chanceOf(block), false, 0), null);
        remaining -= block.chanceOf(block);
        goTo(block, block.successors.get(block.successors.get(0) == block ? 1 : 0));
    }

    private void branch(Block block) {
        Block first = block.successors.get(0);
        Block second = block.successors.get(1);
        boolean inverted = staysInside(first)
                || (!staysInside(second)
                        && (regionOf(first) == next || (regionOf(second) != next && block.probability < 0.5)));
        Block taken = inverted ? second : first;
        enter(block, taken);
        int address = plan.addresses.add(regionOf(taken));
        Exit exit = new Exit(Exit.Kind.JUMP, regionOf(taken), address, remaining * block.chanceOf(taken), false, 0);
        remaining -= exit.share();
        Node condition = block.end.input(0);
        boolean local = condition.block != null && regionOf(condition.block) == flow.region;
        Branches.Form fused = local ? branches.comparing(condition.op, inverted) : null;
        if (fused != null) {
            finish(
                    exit,
                    fused.operation(),
                    flow.value(condition.input(0)),
                    flow.value(condition.input(1)),
                    target(fused, address));
        } else {
            test(exit, flow.value(condition), inverted);
        }
        goTo(block, inverted ? first : second);
    }

    private void test(Exit exit, Value condition, boolean inverted) {
        Branches.Form form = branches.testing(inverted);
        if (machine.target.guards().canJump(inverted)) {
            Step step = finish(exit, jump(), flow.constant(flow.localAddress(exit.address())));
            step.guard = condition;
            step.inverted = inverted;
        } else if (form == null) {
            test(
                    exit,
                    machine.has(Op.XOR)
                            ? flow.compute(Op.XOR, condition, flow.number(1))
                            : flow.compute(Op.SUB, flow.number(1), condition),
                    !inverted);
        } else if (form.against() < 0) {
            finish(exit, form.operation(), condition, target(form, exit.address()));
        } else {
            finish(exit, form.operation(), condition, flow.number(form.against()), target(form, exit.address()));
        }
    }

    private Value target(Branches.Form form, int address) {
        int bits = plan.sizeClass.codeBits();
        return flow.constant(
                form.relative()
                        ? new Constant.Reference(CodeAddresses.SYMBOL, address, bits, 0, bits + 1, true, 0)
                        : flow.localAddress(address));
    }

    private void call(Node node, Block block) {
        Call call = node.detail(Call.class);
        Block continuation = block.successors.get(0);
        InlineAssembly assembly = call.assembly();
        int[] registers = assembly != null ? assembly.argumentRegisters() : convention.arguments();
        int inRegisters = Math.min(call.fixedWords(), registers.length);
        for (int i = inRegisters + 1; i < node.inputs.length; i++) {
            flow.storeWord(
                    flow.offset(flow.stackPointer, (i - inRegisters - 1L) * machine.target.wordBytes()),
                    flow.value(node.input(i)));
        }
        pass(registers, Arrays.copyOf(node.inputs, inRegisters + 1), 1);
        enter(block, continuation);
        MachineOp operation = machine.named("call");
        if (assembly != null) {
            exit(Exit.Kind.FALL, null);
        } else if (operation != null) {
            exit(Exit.Kind.CALL, operation, flow.value(node.input(0)));
        } else {
            demands.add(new Step.Demand(
                    convention.returnAddress(),
                    flow.constant(flow.localAddress(plan.addresses.add(regionOf(continuation))))));
            exit(Exit.Kind.JUMP, jump(), flow.value(node.input(0)));
        }
    }

    private void pass(int[] registers, Node[] inputs, int first) {
        for (int i = first; i < inputs.length; i++) {
            demands.add(new Step.Demand(registers[i - first], flow.value(inputs[i])));
        }
    }

    private void leaveFunction(Exit.Kind kind, Value target) {
        for (int i = 0; i < flow.saved.size(); i++) {
            demands.add(new Step.Demand(plan.allocation.saved().get(i), flow.saved.get(i)));
        }
        demands.add(new Step.Demand(convention.stackPointer(), flow.stackPointer));
        finish(
                new Exit(
                        kind,
                        null,
                        -1,
                        remaining,
                        true,
                        plan.graph().growsStack ? 0 : plan.frame().size()),
                jump(),
                target);
    }

    private void longJump(Node end) {
        Value[] context = new Value[3];
        Arrays.setAll(
                context,
                i -> flow.loadWord(flow.offset(flow.value(end.input(0)), (long) i * machine.target.wordBytes())));
        demands.add(new Step.Demand(convention.results()[0], flow.value(end.input(1))));
        demands.add(new Step.Demand(convention.framePointer(), context[2]));
        demands.add(new Step.Demand(convention.stackPointer(), flow.setStackPointer(context[1])));
        exit(Exit.Kind.JUMP, jump(), context[0]);
    }

    /** Demands everything that a region expects on entry. */
    private void enter(Block from, Block to) {
        regionOf(to).homes.forEach((node, home) -> {
            if (home.register() != Region.Home.NONE || home.slot() != Region.Home.NONE) {
                Value value = flow.value(Regions.supplied(node, from, to));
                if (home.register() != Region.Home.NONE) {
                    demands.add(new Step.Demand(home.register(), value));
                }
                if (home.slot() != Region.Home.NONE) {
                    stores.add(new Step.Demand(home.slot(), value));
                }
            }
        });
        for (int i = 0; i < flow.saved.size(); i++) {
            stores.add(new Step.Demand(plan.frame().saveSlot(i), flow.saved.get(i)));
        }
        demands.add(new Step.Demand(convention.stackPointer(), flow.stackPointer));
        if (plan.graph().growsStack) {
            demands.add(new Step.Demand(convention.framePointer(), flow.frameBase));
        }
    }

    private void exit(Exit.Kind kind, @Nullable MachineOp operation, Value... inputs) {
        finish(new Exit(kind, null, -1, remaining, true, 0), operation, inputs);
    }

    private Step finish(Exit exit, @Nullable MachineOp operation, Value... inputs) {
        Step step = flow.add(Step.Kind.EXIT, 0, inputs);
        step.exit = exit;
        step.operation = operation;
        step.speculable = false;
        step.demands = List.copyOf(demands);
        step.stores = List.copyOf(stores);
        demands.clear();
        stores.clear();
        return step;
    }
}
