package convoy.common.job;

import convoy.common.profile.ExecutionProfile;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every option that a worker reads. The whole record goes into cache keys, so a new option cannot be left out of them.
 *
 * @param effort scales the number of schedules that are tried for hot code; 1 is the default
 * @param inlineThreshold LLVM's inlining threshold, or {@link #DEFAULT}
 * @param unrollThreshold the largest size of an unrolled loop in IR instructions, or {@link #DEFAULT}
 * @param remarks whether to explain each inner loop's schedule
 * @param llvmOptions LLVM's own options, of those that {@link LlvmOptions} admits
 * @param disabledPasses the names of the backend's passes that are switched off, sorted
 * @param profile what a run of the program counted; a task holds only the part about its partition
 * @param training whether the backend leaves every branch to be seen, for a run that is to give a profile
 */
public record CodeOptions(
        OptimizationLevel level,
        int effort,
        int inlineThreshold,
        int unrollThreshold,
        boolean remarks,
        List<Step> disabled,
        List<String> llvmOptions,
        Product product,
        List<String> disabledPasses,
        @Nullable ExecutionProfile profile,
        boolean training) {
    public static final int DEFAULT = -1;

    /** The passes that buy speed with much code. A program that does not fit with them is compiled again without. */
    public static final List<String> GROWING_PASSES =
            List.of("inline-hot-calls", "thread-state-machines", "version-loops", "unroll-searches", "duplicate-tails");

    /** The other passes that copy code. They are given up last, since loops owe them most of their speed. */
    public static final List<String> COPYING_PASSES =
            List.of("unroll", "unroll-and-jam", "pipeline-loops", "inline-base-cases", "duplicate-returns");

    /** What can be switched off. */
    public enum Step {
        /** Functions marked {@code always_inline} are inlined regardless. */
        INLINING,
        /** GVN's removal of partly redundant loads. */
        LOAD_PRE,
        VECTORIZATION,
        /** Of each partition's IR. Inputs and TTA schedules are always verified. */
        VERIFICATION
    }

    /** What a task returns. */
    public enum Product {
        OBJECT,
        OPTIMIZED_BITCODE
    }

    /** The components that 0.1.0 stored. */
    public CodeOptions(
            OptimizationLevel level,
            int effort,
            int inlineThreshold,
            int unrollThreshold,
            boolean remarks,
            List<Step> disabled,
            List<String> llvmOptions,
            Product product) {
        this(
                level,
                effort,
                inlineThreshold,
                unrollThreshold,
                remarks,
                disabled,
                llvmOptions,
                product,
                List.of(),
                null,
                false);
    }

    public CodeOptions(OptimizationLevel level, int effort, int inlineThreshold, int unrollThreshold, boolean remarks) {
        this(level, effort, inlineThreshold, unrollThreshold, remarks, List.of(), List.of(), Product.OBJECT);
    }

    public static CodeOptions of(OptimizationLevel level) {
        return new CodeOptions(level, 1, DEFAULT, DEFAULT, false);
    }

    public boolean runs(Step step) {
        return !disabled.contains(step);
    }

    public CodeOptions with(OptimizationLevel other) {
        return changed(copy -> copy.level = other);
    }

    public CodeOptions with(Product other) {
        return changed(copy -> copy.product = other);
    }

    public CodeOptions withProfile(@Nullable ExecutionProfile other) {
        return changed(copy -> {
            copy.profile = other;
            copy.training = false;
        });
    }

    public CodeOptions forTraining() {
        return changed(copy -> {
            copy.profile = null;
            copy.training = true;
        });
    }

    public CodeOptions without(Collection<Step> steps) {
        List<Step> all = Stream.concat(disabled.stream(), steps.stream())
                .distinct()
                .sorted()
                .toList();
        return changed(copy -> copy.disabled = all);
    }

    /** Their order does not matter, so it does not get into cache keys. */
    public CodeOptions withoutPasses(Collection<String> names) {
        List<String> all = Stream.concat(disabledPasses.stream(), names.stream())
                .distinct()
                .sorted()
                .toList();
        return changed(copy -> copy.disabledPasses = all);
    }

    /** Adds to those that are there. */
    public CodeOptions withLlvmOptions(List<String> more) {
        List<String> all = Stream.concat(llvmOptions.stream(), more.stream()).toList();
        return changed(copy -> copy.llvmOptions = all);
    }

    private CodeOptions changed(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new CodeOptions(
                copy.level,
                effort,
                inlineThreshold,
                unrollThreshold,
                remarks,
                copy.disabled,
                copy.llvmOptions,
                copy.product,
                copy.disabledPasses,
                copy.profile,
                copy.training);
    }

    /** The components that a copy can differ in. */
    private final class Copy {
        OptimizationLevel level = level();
        List<Step> disabled = disabled();
        List<String> llvmOptions = llvmOptions();
        Product product = product();
        List<String> disabledPasses = disabledPasses();

        @Nullable
        ExecutionProfile profile = profile();

        boolean training = training();
    }
}
