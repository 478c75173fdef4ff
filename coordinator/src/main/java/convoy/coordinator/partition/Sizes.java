package convoy.coordinator.partition;

/**
 * The limits by which a program is cut, in IR instructions.
 *
 * @param whole up to here, optimizing the program as a whole is worth more than using several cores
 * @param copied the largest function that is copied into its callers' partitions
 */
record Sizes(long whole, long partition, long copied) {
    private static final int MANY = 24;

    static final Sizes TTA = new Sizes(8000, 4000, 50);

    /** LLVM generates code faster than the TTA backend, and inlines larger functions. */
    static final Sizes NATIVE = new Sizes(16000, 8000, 100);

    /** Each partition costs a scan of all symbols and a trip through the queue, so a large program gets larger ones. */
    long partitionIn(long program) {
        return program > MANY * partition ? 2 * partition : partition;
    }
}
