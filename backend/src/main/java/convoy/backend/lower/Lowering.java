package convoy.backend.lower;

import static java.util.Objects.requireNonNull;

import convoy.backend.analysis.Loops;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.SourceEdges;
import convoy.backend.mir.Word;
import convoy.common.ConvoyException;
import convoy.common.job.CodeModel;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrType;
import convoy.common.llvm.ir.IrValue;
import convoy.common.program.Move;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lowers one function: its blocks, its phis and the ends of its blocks. */
public final class Lowering {
    final IrFunction irFunction;
    final InstructionInfo machine;
    final CodeModel codeModel;
    final MirFunction function;
    final Builder build;
    final boolean forSize;
    final Extensions extensions;
    final Integers integers;
    final Floats floats;
    final MemoryLowering memory;
    final FrameLowering frame;
    private final Expressions expressions;
    private final Map<IrValue, Node[]> values = new HashMap<>();
    private final Map<Integer, Block> blocks = new LinkedHashMap<>();
    private final Map<Block, Integer> sourceOf = new HashMap<>();
    private final Deque<Integer> pending = new ArrayDeque<>();
    private boolean hasComputedGoto;

    private Lowering(IrFunction irFunction, InstructionInfo machine, CodeModel codeModel, boolean forSize) {
        this.irFunction = irFunction;
        this.machine = machine;
        this.codeModel = codeModel;
        this.forSize = forSize;
        function = new MirFunction(irFunction.name(), new Word(machine.target.wordBits()));

        function.newBlock();
        build = new Builder(function);
        extensions = new Extensions(irFunction);
        integers = new Integers(build);
        floats = new Floats(build, machine, integers, new DoubleUnit(this));
        memory = new MemoryLowering(this);
        frame = new FrameLowering(this);
        expressions = new Expressions(this);
    }

    public static MirFunction lower(
            IrFunction irFunction,
            InstructionInfo machine,
            CodeModel codeModel,
            boolean forSize,
            boolean inSourceOrder) {
        Lowering lowering = new Lowering(irFunction, machine, codeModel, forSize);
        lowering.function.inSourceOrder = inSourceOrder;
        lowering.run();
        return lowering.function;
    }

    private void run() {
        frame.enter(values);
        build.jump(block(0));
        // A block is queued by a predecessor, so every definition is lowered before its uses outside phis.
        while (!pending.isEmpty()) {
            lowerBlock(pending.remove());
        }
        blocks.forEach(this::connectPhis);
        function.tidy();
        markRolledLoops();
    }

    /** LLVM has a loop's hints on its back edges. They move to the header, which outlives changes to the body. */
    private void markRolledLoops() {
        Loops loops = null;
        for (Map.Entry<Integer, Block> latch : blocks.entrySet()) {
            List<IrValue> instructions = irFunction.blocks().get(latch.getKey());
            IrValue end = instructions.get(instructions.size() - 1);
            boolean hinted = (end.opcode() == IrOpcode.BR || end.opcode() == IrOpcode.SWITCH)
                    && end.detail(IrDetail.Branch.class).keepsRolled();
            if (hinted && function.blocks.contains(latch.getValue())) {
                loops = loops == null ? new Loops(function) : loops;
                Block header = loops.of(latch.getValue()).header;
                // The hint of a loop that is gone may be left on a branch of the loop around it.
                header.keepsRolled |= Arrays.stream(end.blocks()).anyMatch(target -> blocks.get(target) == header);
            }
        }
    }

    private Block block(int index) {
        return blocks.computeIfAbsent(index, unused -> {
            pending.add(index);
            return function.newBlock();
        });
    }

    private void lowerBlock(int index) {
        Block block = block(index);
        int firstHelper = function.blocks.size();
        build.in(block);
        for (IrValue instruction : irFunction.blocks().get(index)) {
            build.setLine(instruction.line());
            switch (instruction.opcode()) {
                case PHI -> {
                    Node[] phis = new Node[words(instruction.type())];
                    Arrays.setAll(phis, unused -> function.newPhi(block));
                    values.put(instruction, phis);
                }
                case BR -> branch(instruction, index);
                case SWITCH -> new Switches(this, instruction, index, this::block).lower();
                case INDIRECTBR -> computedGoto(instruction, index);
                case RET -> frame.leave(instruction.operands().isEmpty() ? new Node[0] : value(instruction.operand(0)));
                case UNREACHABLE -> {}
                default -> values.put(instruction, lowerAtItsLine(instruction));
            }
        }
        sourceOf.put(block, index);
        function.blocks.subList(firstHelper, function.blocks.size()).forEach(helper -> sourceOf.put(helper, index));
    }

    private Node[] lowerAtItsLine(IrValue instruction) {
        try {
            return expressions.lower(instruction);
        } catch (ConvoyException e) {
            Move.SourceLine line = instruction.line();
            throw line == null ? e : new PlacedException(line, e);
        }
    }

    private void branch(IrValue instruction, int index) {
        int[] targets = instruction.blocks();
        if (targets.length == 1) {
            if (function.inSourceOrder) {
                // The jump may be a break or a goto, which must leave a place to stop at when blocks are joined.
                build.append(function.node(Op.SCOPE));
            }
            build.jump(block(targets[0]));
            return;
        }
        build.branch(word(instruction.operand(0)), block(targets[0]), block(targets[1]));
        IrDetail.Branch facts = instruction.detail(IrDetail.Branch.class);
        build.block().end.parallelGroups = facts.parallelGroups();
        build.block().end.sourceEdges = new SourceEdges(index, List.of(0, 1));
        long[] weights = facts.weights();
        if (weights.length == 2) {
            build.block().probability = (weights[0] + 1.0) / (weights[0] + weights[1] + 2.0);
        }
    }

    private void computedGoto(IrValue instruction, int index) {
        // Clang sends all of a function's computed gotos through one instruction.
        if (hasComputedGoto) {
            throw new ConvoyException("more than one indirectbr in a function is not supported; merge them");
        }
        hasComputedGoto = true;
        Node address = word(instruction.operand(0));
        List<Block> landings = Arrays.stream(instruction.blocks())
                .distinct()
                .mapToObj(target -> landing(new Label(target), block(target)))
                .toList();
        build.end(landings.isEmpty() ? Op.UNREACHABLE : Op.JUMP_TO, landings, address);
        List<Integer> targets = Arrays.stream(instruction.blocks()).boxed().toList();
        build.block().end.sourceEdges = new SourceEdges(
                index, targets.stream().distinct().map(targets::indexOf).toList());
    }

    /** A block for a computed jump to land on, on its way to the target. */
    Block landing(Label label, Block target) {
        Block landing = function.newBlock();
        landing.label = label;
        function.terminate(landing, Op.JUMP, List.of(target));
        return landing;
    }

    private void connectPhis(int index, Block block) {
        for (IrValue instruction : irFunction.blocks().get(index)) {
            if (instruction.opcode() != IrOpcode.PHI) {
                return;
            }
            Map<Integer, IrValue> bySource = new HashMap<>();
            for (int i = 0; i < instruction.blocks().length; i++) {
                bySource.put(instruction.blocks()[i], instruction.operand(i));
            }
            Node[] phis = value(instruction);
            for (Node phi : phis) {
                phi.inputs = new Node[block.predecessors.size()];
            }
            for (int i = 0; i < block.predecessors.size(); i++) {
                Block predecessor = block.predecessors.get(i);
                build.in(predecessor);
                Node[] incoming = value(requireNonNull(bySource.get(sourceOf.get(predecessor))));
                if (isWorthExtending(instruction)) {
                    incoming = integers.extend(incoming, instruction.type().bits(), extensions.wantsSign(instruction));
                }
                for (int word = 0; word < phis.length; word++) {
                    phis[word].inputs[i] = incoming[word];
                }
            }
        }
    }

    /** Whether a narrow phi is to hold its value extended. A counter's test needs the next value so anyway. */
    private boolean isWorthExtending(IrValue phi) {
        return phi.type().kind() == IrType.Kind.INTEGER
                && phi.type().bits() > 1
                && extensions.wantsSign(phi) != extensions.wantsZeros(phi);
    }

    /** The words of a value. A constant expression is computed where it is used. */
    Node[] value(IrValue value) {
        Node[] known = values.get(value);
        return known != null ? known : expressions.lower(value);
    }

    /** The only or lowest word of a value. */
    Node word(IrValue value) {
        return value(value)[0];
    }

    /** An integer as one whole word. */
    Node extendedWord(IrValue value, boolean signed) {
        return integers.resize(value(value), value.type().bits(), function.word.bits(), signed)[0];
    }

    int words(IrType type) {
        long count =
                switch (type.kind()) {
                    case VOID -> 0;
                    case INTEGER, POINTER, FLOAT -> integers.wordsFor(type.bits());
                    case STRUCT ->
                        type.members().stream().mapToLong(this::words).sum();
                    case ARRAY, VECTOR -> type.count() * words(type.member(0));
                    case UNSUPPORTED ->
                        throw new ConvoyException(
                                "a " + type.bits() + "-bit type of another processor is not supported");
                };
        if (count > Expressions.MAX_VALUE_WORDS) {
            throw new ConvoyException(
                    "a value of more than " + Expressions.MAX_VALUE_WORDS + " words is not supported");
        }
        return (int) count;
    }
}
