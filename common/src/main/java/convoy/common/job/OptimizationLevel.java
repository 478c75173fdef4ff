package convoy.common.job;

/** The {@code -O} option. */
public enum OptimizationLevel {
    O0,
    O1,
    O2,
    O3,
    OS
}
