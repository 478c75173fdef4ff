package convoy.backend.optimize;

import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Network;
import convoy.common.job.CodeModel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives paths a return of their own where that saves a jump, and turns calls in front of a return into jumps. */
public final class DuplicateReturns {
    private static final int MAX_COPIED_NODES = 4;

    private DuplicateReturns() {}

    public static void run(MirFunction function, InstructionInfo machine, CodeModel codeModel, boolean forSize) {
        Convention convention = machine.target.convention();
        Network network = machine.target.network();
        boolean[] hasFrame = {function.growsStack};
        function.forEachNode(node -> hasFrame[0] |= node.op == Op.SAVE_CONTEXT
                || (node.op == Op.CALL && node.detail(Call.class).returnsTwice())
                || Arrays.stream(node.inputs).anyMatch(function::isStackObject));
        boolean canJump = !hasFrame[0]
                && machine.target.immediates().canEncode(0, Word.ones(codeModel.codeBits()))
                && network.hops()[network.files()[0]][network.bankOf()[convention.returnAddress()]]
                        != Network.UNREACHABLE;
        Predicate<Block> endsInTailCall = block -> canJump && tailCall(block, convention) != null;
        boolean leaf = function.blocks.stream()
                .allMatch(block ->
                        block.nodes.stream().filter(node -> node.op == Op.CALL).count()
                                <= (endsInTailCall.test(block) ? 1 : 0));
        for (Block block : List.copyOf(function.blocks)) {
            if (block.end.op == Op.RETURN
                    && block.nodes.size() <= (forSize ? 0 : MAX_COPIED_NODES)
                    && block.nodes.stream().allMatch(node -> node.op.isArithmetic())) {
                for (Block from : List.copyOf(block.predecessors)) {
                    // Without calls there is nothing to restore, so a return is no longer than a jump to one.
                    if (from.end.op == Op.JUMP
                            && block.predecessors.size() > 1
                            && ((leaf && !hasFrame[0])
                                    || (!forSize && block.nodes.isEmpty() && endsInTailCall.test(from)))) {
                        copyInto(function, from, block);
                    }
                }
            }
        }
        function.tidy();
        SimplifyCfg.simplify(function);
        for (Block block : function.blocks) {
            Node call = canJump && block.end.op == Op.RETURN ? tailCall(block, convention) : null;
            if (call != null && returnsResultsOf(block.end, call)) {
                block.nodes
                        .subList(block.nodes.indexOf(call), block.nodes.size())
                        .clear();
                function.terminate(
                                block,
                                Op.TAIL_CALL,
                                List.of(),
                                Stream.concat(Stream.of(block.end.input(0)), Arrays.stream(call.inputs))
                                        .toArray(Node[]::new))
                        .line = call.line;
            }
        }
        function.tidy();
    }

    /** The direct call that a block ends with, if it passes everything in registers. */
    private static @Nullable Node tailCall(Block block, Convention convention) {
        int index = block.nodes.size() - 1;
        while (index >= 0 && block.nodes.get(index).op == Op.RESULT) {
            index--;
        }
        if (index < 0 || block.nodes.get(index).op != Op.CALL) {
            return null;
        }
        Node node = block.nodes.get(index);
        Call call = node.detail(Call.class);
        boolean last = block.end.op == Op.RETURN
                || (block.end.op == Op.JUMP
                        && block.successors.get(0).end.op == Op.RETURN
                        && block.successors.get(0).nodes.isEmpty());
        boolean inRegisters = node.inputs.length - 1 <= Math.min(call.fixedWords(), convention.arguments().length)
                && call.resultWords() <= convention.results().length;
        return last
                        && inRegisters
                        && call.assembly() == null
                        && node.input(0).op == Op.SYMBOL
                        && node.input(0).detail(GlobalSymbol.class).isCode()
                ? node
                : null;
    }

    private static boolean returnsResultsOf(Node end, Node call) {
        return IntStream.range(1, end.inputs.length)
                .allMatch(i ->
                        end.input(i).op == Op.RESULT && end.input(i).input(0) == call && end.input(i).number == i - 1);
    }

    private static void copyInto(MirFunction function, Block from, Block exit) {
        Map<Node, Node> copies = new HashMap<>();
        exit.phis.forEach(phi -> copies.put(phi, exit.incoming(phi, from)));
        UnaryOperator<Node> copy = node -> function.copy(
                node,
                Arrays.stream(node.inputs)
                        .map(input -> copies.getOrDefault(input, input))
                        .toArray(Node[]::new));
        Builder build = new Builder(function).in(from);
        exit.nodes.forEach(node -> copies.put(node, build.append(copy.apply(node))));
        from.end = copy.apply(exit.end);
        from.end.block = from;
        from.successors.clear();
        exit.removePredecessor(from);
    }
}
