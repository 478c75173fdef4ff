package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.common.program.Constant;
import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.mir.Access;
import convoy.worker.backend.mir.Block;
import convoy.worker.backend.mir.Call;
import convoy.worker.backend.mir.Effect;
import convoy.worker.backend.mir.FrameSlot;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.InlineAssembly;
import convoy.worker.backend.mir.Label;
import convoy.worker.backend.mir.MachineOp;
import convoy.worker.backend.mir.Node;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.mir.Symbol;
import convoy.worker.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a region's nodes into steps. */
final class FlowBuilder extends Emitter {
    /** The function that the processor starts in, which has no stack until it sets one up. */
    private static final String START = "_start";

    private static final String STACK_TOP = "__stack_top";

    final FunctionPlan plan;
    final Region region;
    final Convention convention;
    final MemoryOrder memory;
    final List<Value> saved = new ArrayList<>();
    Value stackPointer;
    Value frameBase;
    private final ExitBuilder exits;
    private final List<Value> entering = new ArrayList<>();
    private final Map<Node, Value[]> values = new HashMap<>();
    private final Map<Constant, Value> built = new HashMap<>();
    private @Nullable Step lastStackChange;

    FlowBuilder(FunctionPlan plan, Region region, @Nullable Region next) {
        super(plan.machine, new HashMap<>(), 0, 0);
        this.plan = plan;
        this.region = region;
        convention = machine.target.convention();
        memory = new MemoryOrder(machine.target);
        stackPointer = entry(convention.stackPointer(), Value.NOWHERE);
        frameBase = plan.graph().growsStack && region.id != 0
                ? entry(convention.framePointer(), Value.NOWHERE)
                : stackPointer;
        exits = new ExitBuilder(this, next);
    }

    RegionFlow build() {
        Value firstStackPointer = stackPointer;
        Value firstFrameBase = frameBase;
        List<Integer> registers = plan.allocation.saved();
        for (int i = 0; i < registers.size(); i++) {
            saved.add(
                    region.id == 0
                            ? entry(registers.get(i), Value.NOWHERE)
                            : entry(Value.NOWHERE, plan.frame().saveSlot(i)));
        }
        region.homes.forEach((node, home) -> {
            if (home.register() != Region.Home.NONE || home.slot() != Region.Home.NONE) {
                Value value = entry(home.register(), home.slot());
                value.recipe = node.op == Op.HOLD ? constantOf(node.input(0)) : null;
                values.put(node, new Value[] {value});
            }
        });
        if (region.id == 0) {
            openFrame();
        }
        int prologueSteps = steps.size();
        for (Block block : region.blocks) {
            for (Node node : block.nodes) {
                line = node.line;
                values.put(node, translate(node, firstStackPointer));
            }
            line = block.end.line != null ? block.end.line : line;
            exits.leave(block);
        }
        return new RegionFlow(plan, region, this, entering, firstStackPointer, firstFrameBase, prologueSteps);
    }

    private Value entry(int location, int slot) {
        Value value = newValue();
        value.entryLocation = location;
        value.entrySlot = slot;
        value.outside = location != Value.NOWHERE
                && location != convention.stackPointer()
                && !plan.allocation.usable().contains(location);
        entering.add(value);
        return value;
    }

    private void openFrame() {
        Graph graph = plan.graph();
        boolean starts = graph.name.equals(START);
        if (plan.frame().size() == 0 && !graph.growsStack && !starts) {
            return;
        }
        long highest = machine.target.machine().dataSpace(0).orElseThrow().maxAddress();
        int bits = Math.min(Long.SIZE - Long.numberOfLeadingZeros(highest), Integer.SIZE);
        Value lowered = offset(
                starts ? constant(new Constant.Reference(STACK_TOP, 0, bits)) : stackPointer,
                -plan.frame().size());
        if (graph.frameAlignment > convention.stackAlignment()) {
            lowered = alignDown(lowered, graph.frameAlignment);
        }
        frameBase = setStackPointer(lowered);
        requireNonNull(frameBase.producer).becomesFrameBase = true;
        if (graph.growsStack) {
            frameBase = assign(convention.framePointer(), stackPointer).outputs[0];
            requireNonNull(frameBase.producer).becomesFrameBase = true;
        }
    }

    private Value alignDown(Value address, int alignment) {
        // No register may be free yet, so the mask has to be an immediate or else the address is shifted instead.
        if (machine.has(Op.AND) && machine.target.immediates().canEncode(-alignment, -alignment)) {
            return compute(Op.AND, address, number(-alignment));
        }
        int bits = Integer.numberOfTrailingZeros(alignment);
        Op shift = machine.has(Op.SHRU) || machine.fixedShift(Op.SHRU, 1) != null ? Op.SHRU : Op.SHR;
        Value result = address;
        for (int i = 0; i < bits; i++) {
            MachineOp fixed = machine.fixedShift(shift, 1);
            result = fixed != null ? run(fixed, result).outputs[0] : compute(shift, result, number(1));
        }
        for (int i = 0; i < bits; i++) {
            result = compute(Op.ADD, result, result);
        }
        return result;
    }

    private Step assign(int register, Value value) {
        Step step = add(Step.Kind.ASSIGN, 1, value);
        step.register = register;
        step.observable = true;
        if (lastStackChange != null) {
            step.follow(lastStackChange, 0);
        }
        lastStackChange = step;
        return step;
    }

    Value setStackPointer(Value value) {
        stackPointer = assign(convention.stackPointer(), value).outputs[0];
        return stackPointer;
    }

    private Value[] translate(Node node, Value entryStack) {
        return switch (node.op) {
            case PARAMETER -> new Value[] {entry(convention.arguments()[(int) node.number], Value.NOWHERE)};
            case RETURN_ADDRESS -> new Value[] {entry(convention.returnAddress(), Value.NOWHERE)};
            case ENTRY_STACK -> new Value[] {entryStack};
            case RESULT ->
                new Value[] {
                    node.input(0).op == Op.CALL
                            ? callResult(node)
                            : requireNonNull(values.get(node.input(0)))[(int) node.number]
                };
            case HOLD -> new Value[] {value(node.input(0))};
            case GET_STACK -> new Value[] {offset(stackPointer, plan.frame().outgoingBytes())};
            // The outgoing arguments lie below the objects, unless the caller's own stack pointer is being restored.
            case SET_STACK ->
                new Value[] {
                    setStackPointer(offset(
                            value(node.input(0)),
                            node.number == 0 ? -plan.frame().outgoingBytes() : 0))
                };
            case SAVE_CONTEXT -> saveContext(node, entryStack);
            case SCOPE -> {
                if (node.detail() == null) {
                    memory.fence();
                }
                yield new Value[0];
            }
            case CALL -> new Value[0];
            case SELECT -> select(node);
            default ->
                node.withNumber(Op.ADD) && !node.input(1).is(0)
                        ? new Value[] {offset(value(node.input(0)), node.input(1).number)}
                        : operation(node);
        };
    }

    private Value callResult(Node node) {
        InlineAssembly assembly = node.input(0).detail(Call.class).assembly();
        int[] registers = assembly != null ? assembly.resultRegisters() : convention.results();
        if (node.number < registers.length) {
            return entry(registers[(int) node.number], Value.NOWHERE);
        }
        return loadWord(offset(stackPointer, (node.number - registers.length) * machine.target.wordBytes()));
    }

    private Value[] saveContext(Node node, Value entryStack) {
        int index = plan.allocation.saved().indexOf(convention.framePointer());
        Value framePointer = index >= 0 ? saved.get(index) : entry(convention.framePointer(), Value.NOWHERE);
        List<Value> context = List.of(value(node.input(1)), entryStack, framePointer);
        for (int i = 0; i < context.size(); i++) {
            storeWord(offset(value(node.input(0)), (long) i * machine.target.wordBytes()), context.get(i));
        }
        return new Value[0];
    }

    private Access anyWord() {
        return Access.plain(
                machine.target.wordBytes(), machine.target.wordBytes(), machine.target.space(0), Access.Origin.UNKNOWN);
    }

    Value loadWord(Value address) {
        return withEffect(run(requireNonNull(machine.load(anyWord())), address), Effect.READS, anyWord()).outputs[0];
    }

    void storeWord(Value address, Value value) {
        withEffect(run(requireNonNull(machine.store(anyWord())), address, value), Effect.WRITES, anyWord());
    }

    private Value[] select(Node node) {
        boolean inverted = !machine.target.guards().writesIfTrue();
        Value guard = value(node.input(0));
        Step step = add(Step.Kind.SELECT, 1, value(node.input(inverted ? 1 : 2)), value(node.input(inverted ? 2 : 1)));
        step.guard = guard;
        step.inverted = inverted;
        return step.outputs;
    }

    private Value[] operation(Node node) {
        Value guard = node.guarded ? value(node.input(node.inputs.length - 1)) : null;
        Value[] inputs = new Value[node.inputs.length - (node.guarded ? 1 : 0)];
        Arrays.setAll(inputs, i -> value(node.input(i)));
        Step step = run(machine.of(node), inputs);
        step.guard = guard;
        step.inverted = node.guardInverted;
        Access access = node.access;
        Effect effect = access == null
                ? node.effect()
                : access.isVolatile() ? Effect.ORDERED : step.outputs.length > 0 ? Effect.READS : Effect.WRITES;
        return withEffect(step, effect, access).outputs;
    }

    private Step withEffect(Step step, Effect effect, @Nullable Access access) {
        Access.Position position = access == null ? null : access.position();
        step.effect = effect;
        step.access = access;
        step.observable = effect.isObservable();
        step.speculable = effect == Effect.NONE || (effect == Effect.READS && position != null && position.valid());
        memory.add(step);
        return step;
    }

    Value value(Node node) {
        Value[] known = values.get(node);
        if (known != null) {
            return known[0];
        }
        if (node.op != Op.FRAME) {
            return constant(constantOf(node.op == Op.HOLD ? node.input(0) : node));
        }
        // A frame address is cheaper to compute again than to keep.
        return offset(frameBase, plan.frame().offsetOf(node.detail(FrameSlot.class)) + node.number);
    }

    @Override
    Value constant(Constant constant) {
        Value value = built.get(constant);
        if (value == null) {
            value = super.constant(constant);
            built.put(constant, value);
        }
        return value;
    }

    private Constant constantOf(Node node) {
        return switch (node.op) {
            case CONST -> new Constant.Literal(node.number);
            case LABEL -> localAddress(plan.addresses.add(plan.regionAt(node.detail(Label.class))));
            case SYMBOL -> {
                Symbol symbol = node.detail(Symbol.class);
                yield new Constant.Reference(
                        symbol.name(),
                        node.number,
                        symbol.isCode() ? plan.sizeClass.codeBits() : plan.sizeClass.dataBits());
            }
            default -> throw new IllegalStateException(node + " is not available in " + region);
        };
    }

    Constant localAddress(int number) {
        return new Constant.Reference(CodeAddresses.SYMBOL, number, plan.sizeClass.codeBits());
    }
}
