package convoy.common.llvm.ir;

import convoy.common.profile.Origin;
import convoy.common.program.ObjectFile;
import java.util.List;

/**
 * A function definition. Blocks are lists of instructions and are referred to by position; block 0 is the entry.
 *
 * @param calls how often a profile saw it called, or -1 without one
 */
public record IrFunction(
        String name,
        ObjectFile.Binding binding,
        List<IrValue> parameters,
        boolean variadic,
        boolean optimizeForSize,
        boolean allowsJumpTables,
        List<List<IrValue>> blocks,
        Origin origin,
        long calls) {}
