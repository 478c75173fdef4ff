package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import convoy.common.debug.Declarations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.global.LLVM;

/** Numbers the lexical scopes of a module as its instructions name them. */
final class DebugScopes {
    /** The operand of a subprogram. */
    private static final int UNIT = 5;

    private final List<Declarations.Scope> scopes = new ArrayList<>();
    private final List<DebugNode> functions = new ArrayList<>();
    private final Map<Long, Integer> numbers = new HashMap<>();

    List<Declarations.Scope> all() {
        return List.copyOf(scopes);
    }

    /** The subprograms among the scopes, inlined ones too. */
    List<DebugNode> functions() {
        return List.copyOf(functions);
    }

    int number(DebugNode scope) {
        if (scope.kind() == LLVM.LLVMDILexicalBlockFileMetadataKind) {
            return number(requireNonNull(scope.parent()));
        }
        Integer number = numbers.get(scope.id());
        if (number == null) {
            Declarations.Scope read = scope.isLexicalBlock() ? block(scope) : body(scope);
            scopes.add(read);
            number = scopes.size();
            numbers.put(scope.id(), number);
        }
        return number;
    }

    private Declarations.Scope block(DebugNode block) {
        int parent = number(requireNonNull(block.parent()));
        int line = Integer.parseUnsignedInt(block.fields().getOrDefault("line", "0"));
        return new Declarations.Scope(parent, line, scopes.get(parent - 1).unit());
    }

    private Declarations.Scope body(DebugNode function) {
        functions.add(function);
        return new Declarations.Scope(0, LLVM.LLVMDISubprogramGetLine(function.ref()), unitOf(function));
    }

    static String unitOf(DebugNode function) {
        DebugNode unit = function.operand(UNIT);
        return unit == null ? "" : unit.file();
    }
}
