package convoy.common.sim;

/**
 * Follows a run cycle by cycle, on the thread that runs it. To hold the run, a method waits; to abandon it, it throws.
 */
public interface Monitor {
    /** The program is loaded. The state stays readable after the run, also after one that failed. */
    void start(MachineState state);

    /** The instruction at the program counter is about to run, and all before it have. */
    void beforeCycle();

    /** Memory is about to be written, by the program or by its host. */
    void beforeStore(String space, long address, int units);
}
