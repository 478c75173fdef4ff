package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.Effect;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.Label;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import convoy.common.program.Constant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a superblock's nodes into machine instructions. */
final class DependenceGraphBuilder extends Emitter {
    final FunctionPlan plan;
    final Superblock superblock;
    final Convention convention;
    final MemoryOrder memory;
    final List<SourceOrder.Mark> marks = new ArrayList<>();
    final List<Value> saved = new ArrayList<>();
    Value stackPointer;
    Value frameBase;
    private final ExitBuilder exits;
    private final LoadSpeculation speculation = new LoadSpeculation();
    private final List<Value> entering = new ArrayList<>();
    private final Map<Node, Value[]> values = new HashMap<>();
    private final Map<Constant, Value> built = new HashMap<>();
    private @Nullable MachineInstr lastStackChange;

    DependenceGraphBuilder(FunctionPlan plan, Superblock superblock, @Nullable Superblock next) {
        super(plan.machine, new HashMap<>(), 0, 0);
        this.plan = plan;
        this.superblock = superblock;
        convention = machine.target.convention();
        memory = new MemoryOrder(machine.target);
        stackPointer = entry(convention.stackPointer(), Value.NOWHERE);
        frameBase = plan.function().growsStack && superblock.id != 0
                ? entry(convention.framePointer(), Value.NOWHERE)
                : stackPointer;
        exits = new ExitBuilder(this, next);
    }

    DependenceGraph build() {
        Value firstStackPointer = stackPointer;
        Value firstFrameBase = frameBase;
        List<Integer> registers = plan.allocation.saved();
        for (int i = 0; i < registers.size(); i++) {
            saved.add(
                    superblock.beforeSaves
                            ? entry(registers.get(i), Value.NOWHERE)
                            : entry(Value.NOWHERE, plan.frame().saveSlot(i)));
        }
        superblock.homes.forEach((node, home) -> {
            if (home.register() != Superblock.Home.NONE || home.slot() != Superblock.Home.NONE) {
                Value value = entry(home.register(), home.slot());
                value.rematerialized = node.op == Op.HOLD ? constantOf(node.input(0)) : null;
                values.put(node, new Value[] {value});
            }
        });
        if (superblock.id == 0) {
            openFrame();
        }
        int prologueInstrs = instrs.size();
        for (Block block : superblock.blocks) {
            for (Node node : block.nodes) {
                line = node.line;
                mark(node, block);
                values.put(node, translate(node, firstStackPointer));
            }
            Node call = Superblock.callEnding(block);
            line = call != null ? call.line : block.end.line != null ? block.end.line : line;
            if (call == null && block.end.op != Op.JUMP) {
                mark(block.end, block);
            }
            exits.leave(block);
            speculation.leave(block);
        }
        if (plan.function().inSourceOrder) {
            SourceOrder.impose(instrs);
        }
        return new DependenceGraph(plan, superblock, this, entering, firstStackPointer, firstFrameBase, prologueInstrs);
    }

    private void mark(Node node, Block block) {
        if (plan.function().inSourceOrder && node.line != null) {
            marks.add(new SourceOrder.Mark(instrs.size(), node.line, block, node.op == Op.SCOPE));
        }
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
        MirFunction function = plan.function();
        boolean starts = function.name.equals(FrameLayout.START);
        if (plan.frame().size() == 0 && !function.growsStack && !starts) {
            return;
        }
        long highest = machine.target.machine().dataSpace(0).orElseThrow().maxAddress();
        int bits = Math.min(Long.SIZE - Long.numberOfLeadingZeros(highest), Integer.SIZE);
        Value lowered = offset(
                starts ? constant(new Constant.Reference(FrameLayout.STACK_TOP, 0, bits)) : stackPointer,
                -plan.frame().size());
        if (function.frameAlignment > convention.stackAlignment()) {
            lowered = alignDown(lowered, function.frameAlignment);
        }
        frameBase = setStackPointer(lowered);
        requireNonNull(frameBase.producer).becomesFrameBase = true;
        if (function.growsStack) {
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

    private MachineInstr assign(int register, Value value) {
        MachineInstr instr = add(MachineInstr.Kind.ASSIGN, 1, value);
        instr.register = register;
        instr.observable = true;
        if (lastStackChange != null) {
            instr.follow(lastStackChange, 0);
        }
        lastStackChange = instr;
        return instr;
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
        MachineInstr instr = add(
                MachineInstr.Kind.SELECT, 1, value(node.input(inverted ? 1 : 2)), value(node.input(inverted ? 2 : 1)));
        instr.guard = guard;
        instr.inverted = inverted;
        return instr.outputs;
    }

    private Value[] operation(Node node) {
        Value guard = node.guarded ? value(node.input(node.inputs.length - 1)) : null;
        Value[] inputs = new Value[node.inputs.length - (node.guarded ? 1 : 0)];
        Arrays.setAll(inputs, i -> value(node.input(i)));
        MachineInstr instr = run(machine.of(node), inputs);
        instr.guard = guard;
        instr.inverted = node.guardInverted;
        Access access = node.access;
        Effect effect = access == null
                ? node.effect()
                : access.isVolatile() ? Effect.ORDERED : instr.outputs.length > 0 ? Effect.READS : Effect.WRITES;
        return withEffect(instr, effect, access).outputs;
    }

    private MachineInstr withEffect(MachineInstr instr, Effect effect, @Nullable Access access) {
        Access.Position position = access == null ? null : access.position();
        instr.effect = effect;
        instr.access = access;
        instr.observable = effect.isObservable();
        instr.speculable = effect == Effect.NONE || (effect == Effect.READS && position != null && position.valid());
        if (access != null) {
            speculation.add(instr, access);
        }
        memory.add(instr);
        return instr;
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
            case LABEL -> localAddress(plan.addresses.add(plan.superblockAt(node.detail(Label.class))));
            case SYMBOL -> {
                GlobalSymbol symbol = node.detail(GlobalSymbol.class);
                yield new Constant.Reference(
                        symbol.name(),
                        node.number,
                        symbol.isCode() ? plan.codeModel.codeBits() : plan.codeModel.dataBits());
            }
            default -> throw new IllegalStateException(node + " is not available in " + superblock);
        };
    }

    Constant localAddress(int number) {
        return new Constant.Reference(CodeAddresses.SYMBOL, number, plan.codeModel.codeBits());
    }
}
