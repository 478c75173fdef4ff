package convoy.common.sim;

/** Hears all that hardware needs to repeat a run and be compared with it. */
public interface CycleListener {
    /** The host writes a byte, before the coming cycle reads memory. */
    void hostStores(String space, long address, int value);

    /** A cycle has these values on its buses, 0 on an idle one. The array is used again. */
    void cycle(int address, long[] buses);

    /** The latest cycle's {@code stdout} prints a byte. */
    void prints(int value);

    /** The latest cycle was the program's last. A run that fails or is cut short never says so. */
    void ends();
}
