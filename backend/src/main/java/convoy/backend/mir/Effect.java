package convoy.backend.mir;

/** How freely a node may be moved or removed. */
public enum Effect {
    /** May run when it need not. */
    NONE,
    /** May be dropped or shared, but must not run on a path where the program would not run it. */
    TRAPS,
    READS,
    WRITES,
    /** Stays in order with everything else of this kind. */
    ORDERED;

    public boolean isObservable() {
        return this == WRITES || this == ORDERED;
    }
}
