package convoy.common.llvm.ir;

import convoy.common.debug.Declarations;
import convoy.common.program.Move;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code -g} has added to a module, besides the lines of its instructions.
 *
 * @param homes by name, for each function that the front end left unoptimized, where its locals are
 */
public record IrDebugInfo(Declarations declarations, Map<String, List<Home>> homes) {
    /**
     * Where one local is.
     *
     * @param address an {@code alloca} or a parameter
     * @param indirect whether the address is that of a pointer to the local
     */
    public record Home(int local, Move.@Nullable SourceLine inlinedAt, IrValue address, boolean indirect) {}
}
