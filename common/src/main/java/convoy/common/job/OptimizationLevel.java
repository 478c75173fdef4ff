package convoy.common.job;

/** The {@code -O} option. */
public enum OptimizationLevel {
    O0,
    O1,
    O2,
    O3,
    OS;

    /** As Clang's options and LLVM's pipelines write it. */
    public String spelling() {
        return this == OS ? "Os" : name();
    }
}
