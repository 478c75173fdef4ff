package convoy.backend.plugin;

/**
 * The roles of the registers, as locations. The stack grows down; words that get no register lie at the stack pointer,
 * in order, and results that get none come back in the same place.
 *
 * @param transit kept free of lasting values, so that a value can always be copied across the interconnect
 * @param limit how many values can be live at once, the stack pointer included
 * @param bypassesEverywhere whether any result can reach any port without waiting in a register of its own
 * @param framePointer the callee-saved register that a function with a growing stack addresses its frame from
 */
public record Convention(
        int stackPointer,
        int framePointer,
        int returnAddress,
        int[] arguments,
        int[] results,
        int[] callerSaved,
        int[] calleeSaved,
        int[] transit,
        int limit,
        boolean bypassesEverywhere,
        int stackAlignment) {}
