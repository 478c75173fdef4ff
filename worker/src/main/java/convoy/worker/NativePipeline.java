package convoy.worker;

import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Preoptimized;

/** Chooses LLVM's passes for a native partition. */
final class NativePipeline {
    /** The copies of other partitions' functions go as soon as they have been inlined, or they would be optimized too. */
    private static final String INLINE = "cgscc(inline),elim-avail-extern,globaldce,";

    /**
     * What {@code lto<O2>} does to a function, but each step once. Its repetitions take a third of its time, and find
     * little in code that was optimized before it was inlined. ThinLTO's bitcode has not been vectorized yet.
     */
    private static final String CLEAN_UP = String.join(
            ",",
            "globalopt",
            "cgscc(function-attrs,argpromotion)",
            "deadargelim",
            "require<globals-aa>",
            "function<eager-inv>(invalidate<aa>",
            "sroa",
            "instcombine<no-verify-fixpoint>",
            "constraint-elimination",
            "jump-threading",
            "tailcallelim",
            "loop-mssa(licm)",
            "gvn",
            "memcpyopt",
            "dse",
            "loop(indvars,loop-deletion,loop-unroll-full)",
            "loop-distribute",
            "loop-vectorize",
            "loop-unroll<O2>",
            "transform-warning",
            "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;"
                    + "sink-common-insts>",
            "slp-vectorizer",
            "vector-combine",
            "instcombine<no-verify-fixpoint>",
            "loop-sink",
            "div-rem-pairs",
            "simplifycfg<switch-range-to-icmp;speculate-unpredictables>)",
            "globaldce",
            "rel-lookup-table-converter");

    private NativePipeline() {}

    static String of(LlvmModule module, CodeOptions options) {
        OptimizationLevel level = options.level();
        // The link-time passes ignore the threshold, and inline nothing at -O1.
        boolean linkTime = (level == OptimizationLevel.O2 || level == OptimizationLevel.O3)
                && options.inlineThreshold() == CodeOptions.DEFAULT
                && Preoptimized.isWhole(module);
        if (!linkTime) {
            return "default<" + level.spelling() + ">";
        }
        // Passes that are listed by name cannot be told not to unroll.
        boolean brief = level == OptimizationLevel.O2 && options.unrollThreshold() != 0;
        return INLINE + (brief ? CLEAN_UP : "lto<" + level.spelling() + ">");
    }
}
