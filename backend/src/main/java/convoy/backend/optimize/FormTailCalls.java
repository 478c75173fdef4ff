package convoy.backend.optimize;

import convoy.backend.mir.Block;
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
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a call in front of a return into a jump, in a function whose frame the callee cannot need. */
public final class FormTailCalls {
    /** Whether the function has stack objects, or a context that something may return to. */
    final boolean hasFrame;

    private final MirFunction function;
    private final Convention convention;
    private final boolean canJump;

    public FormTailCalls(MirFunction function, InstructionInfo machine, CodeModel codeModel) {
        this.function = function;
        convention = machine.target.convention();
        Network network = machine.target.network();
        boolean[] found = {function.growsStack};
        function.forEachNode(node -> found[0] |= node.op == Op.SAVE_CONTEXT
                || (node.op == Op.CALL && node.detail(Call.class).returnsTwice())
                || Arrays.stream(node.inputs).anyMatch(function::isStackObject));
        hasFrame = found[0];
        canJump = !hasFrame
                && machine.target.immediates().canEncode(0, Word.ones(codeModel.codeBits()))
                && network.hops()[network.files()[0]][network.bankOf()[convention.returnAddress()]]
                        != Network.UNREACHABLE;
    }

    public void run() {
        for (Block block : function.blocks) {
            Node call = block.end.op == Op.RETURN ? candidate(block) : null;
            if (call != null && returnsResultsOf(block.end, call)) {
                block.nodes
                        .subList(block.nodes.indexOf(call), block.nodes.size())
                        .clear();
                Node[] inputs = Stream.concat(Stream.of(block.end.input(0)), Arrays.stream(call.inputs))
                        .toArray(Node[]::new);
                function.terminate(block, Op.TAIL_CALL, List.of(), inputs).line = call.line;
            }
        }
        function.tidy();
    }

    /** The direct call that a block ends with, if only a return follows and it passes everything in registers. */
    @Nullable
    Node candidate(Block block) {
        int index = block.nodes.size() - 1;
        while (index >= 0 && block.nodes.get(index).op == Op.RESULT) {
            index--;
        }
        if (!canJump || index < 0 || block.nodes.get(index).op != Op.CALL) {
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
}
