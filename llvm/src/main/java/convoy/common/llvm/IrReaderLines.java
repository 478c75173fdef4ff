package convoy.common.llvm;

import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** Reads the source lines of instructions, with the calls that they were inlined at. */
final class IrReaderLines {
    private record Scope(String file, String function, String symbol, int firstLine, int number) {}

    final DebugScopes scopes = new DebugScopes();

    private final LLVMContextRef context;
    private final Map<Long, Scope> known = new HashMap<>();
    private final Map<Long, Optional<Move.SourceLine>> lines = new HashMap<>();

    IrReaderLines(LLVMContextRef context) {
        this.context = context;
    }

    /**
     * LLVM gives line 0 to what it has merged from several lines. A call is a frame of a backtrace even so, and gets the
     * first line of its function.
     */
    Move.@Nullable SourceLine of(LLVMValueRef instruction) {
        LLVMMetadataRef location = LLVM.LLVMInstructionGetDebugLoc(instruction);
        if (location == null
                || (LLVM.LLVMDILocationGetLine(location) == 0 && LLVM.LLVMIsACallInst(instruction) == null)) {
            return null;
        }
        return lines.computeIfAbsent(location.address(), unused -> Optional.ofNullable(read(location)))
                .orElse(null);
    }

    private Move.@Nullable SourceLine read(LLVMMetadataRef innermost) {
        List<LLVMMetadataRef> chain = new ArrayList<>();
        for (LLVMMetadataRef each = innermost; each != null; each = LLVM.LLVMDILocationGetInlinedAt(each)) {
            if (chain.size() == Move.SourceLine.MAX_FRAMES) {
                chain.remove(chain.size() - 1);
            }
            chain.add(each);
        }
        Move.SourceLine line = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            Scope scope = scope(new DebugNode(context, LLVM.LLVMDILocationGetScope(chain.get(i))));
            int number = LLVM.LLVMDILocationGetLine(chain.get(i));
            number = number > 0 ? number : scope.firstLine;
            if (number > 0 && !scope.file.isEmpty()) {
                line = new Move.SourceLine(scope.file, number, scope.function, scope.number, line, scope.symbol);
            }
        }
        return line;
    }

    private Scope scope(DebugNode node) {
        return known.computeIfAbsent(node.id(), unused -> {
            DebugNode function = node.subprogram();
            return new Scope(
                    node.file(),
                    function.qualifiedName(),
                    function.text(DebugNode.LINKAGE_NAME),
                    LLVM.LLVMDISubprogramGetLine(function.ref()),
                    scopes.number(node));
        });
    }
}
