package convoy.common.job;

/**
 * Every option that a worker reads. The whole record goes into cache keys, so a new option cannot be left out of them.
 *
 * @param effort scales the number of schedules that are tried for hot code; 1 is the default
 * @param inlineThreshold LLVM's inlining threshold, or {@link #DEFAULT}
 * @param unrollThreshold the largest size of an unrolled loop in IR instructions, or {@link #DEFAULT}
 * @param remarks whether to explain each inner loop's schedule
 */
public record CodeOptions(
        OptimizationLevel level, int effort, int inlineThreshold, int unrollThreshold, boolean remarks) {
    public static final int DEFAULT = -1;

    public static CodeOptions of(OptimizationLevel level) {
        return new CodeOptions(level, 1, DEFAULT, DEFAULT, false);
    }
}
