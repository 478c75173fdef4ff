package convoy.ops.compile;

/** How far the merged module has come when it is written. Each can be an input again. */
public enum Stage {
    /** Symbols are resolved, and nothing else has happened. */
    MERGED,
    /** Internalized and without dead code, as the optimizer gets it. */
    LINKED,
    /** After LLVM's passes for the target, as one partition. */
    OPTIMIZED
}
