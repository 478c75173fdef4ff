package convoy.common.llvm.ir;

import convoy.common.profile.BranchSite;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a value carries besides its operands. */
public sealed interface IrDetail {
    /** Unsigned. */
    record Bits(BigInteger value) implements IrDetail {}

    record Bytes(byte[] value) implements IrDetail {}

    /** An {@code indirect} one is the address of a struct that is passed or returned by value. */
    record Parameter(boolean noAlias, boolean indirect) implements IrDetail {}

    /** {@code size} is 0 for a function and for a variable of unknown size. */
    record Global(
            String name,
            boolean isFunction,
            boolean isAlias,
            boolean readOnly,
            boolean weakReference,
            long size,
            int alignment)
            implements IrDetail {}

    record Label(String function, int block) implements IrDetail {}

    /** A comparison by LLVM's name for it: {@code ult}, {@code oeq}. */
    record Comparison(String predicate) implements IrDetail {}

    /** The path into an aggregate, or a shuffle's mask with -1 for unused lanes. */
    record Indices(int[] values) implements IrDetail {}

    record Alloca(long elementSize, int alignment) implements IrDetail {}

    /** The address is the base, plus {@code offset}, plus each further operand times its scale. */
    record Address(long offset, long[] scales) implements IrDetail {}

    /**
     * A load or store. Metadata nodes are numbered within the module.
     *
     * @param typePath the accessed type and its ancestors for type-based alias analysis, root first; may be empty
     * @param field the member of a struct that it is, if the type metadata says
     * @param scopes the {@code alias.scope} list
     * @param noAliasScopes the {@code noalias} list
     * @param groups the access groups by which parallel loops name it
     */
    record Access(
            int alignment,
            boolean isVolatile,
            int[] typePath,
            @Nullable Field field,
            List<Scope> scopes,
            List<Scope> noAliasScopes,
            List<Integer> groups)
            implements IrDetail {
        public Access withoutScopes() {
            return new Access(alignment, isVolatile, typePath, field, List.of(), List.of(), groups);
        }
    }

    /** The member at an offset in the struct type with a number. */
    record Field(int struct, long offset) {}

    record Scope(int id, int domain) {}

    /**
     * A call.
     *
     * @param fixedArguments how many arguments are named in the callee's type
     * @param byValueSizes for each argument, the size of the copy that it points to, or -1
     * @param alignments for each argument, what the pointer is known to be aligned to
     * @param tail whether the callee is known not to touch the caller's frame
     * @param declaredScopes the alias scopes that begin here
     */
    record Call(
            int fixedArguments,
            long[] byValueSizes,
            int[] alignments,
            boolean tail,
            boolean returnsTwice,
            List<Scope> declaredScopes)
            implements IrDetail {}

    record Assembly(String text, String constraints, boolean sideEffects) implements IrDetail {}

    /**
     * A branch.
     *
     * @param weights the profile weight of each target; empty when there is none
     * @param parallelGroups the access groups that carry no dependence around the loop that it closes
     * @param keepsRolled whether that loop must not be unrolled
     * @param site its name in profiles, if it has a choice
     */
    record Branch(
            long[] weights,
            List<Integer> parallelGroups,
            boolean keepsRolled,
            @Nullable BranchSite site) implements IrDetail {}

    record Unsupported(String text) implements IrDetail {}
}
