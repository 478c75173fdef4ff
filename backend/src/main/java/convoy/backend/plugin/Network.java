package convoy.backend.plugin;

import convoy.common.program.Terminal;
import org.jspecify.annotations.Nullable;

/**
 * The interconnect.
 *
 * @param bankOf the bank of each location
 * @param busOrder the buses, least connected first, so that versatile ones stay free
 * @param files the banks of general registers, which can all reach each other
 * @param hops the fewest moves from one bank to another through those files, or {@link #UNREACHABLE}
 */
public record Network(
        Bank[] banks,
        int[] bankOf,
        int busCount,
        int socketCount,
        int resourceCount,
        int[] busOrder,
        int[] files,
        int[][] hops) {
    public static final int UNREACHABLE = 99;

    public Bank bankAt(int location) {
        return banks[bankOf[location]];
    }

    public int locationCount() {
        return bankOf.length;
    }

    /** A location as a program names it; {@code operation} is what a move to a trigger port starts. */
    public Terminal terminal(int location, @Nullable String operation) {
        Bank bank = bankAt(location);
        return switch (bank.kind()) {
            case REGISTERS -> new Terminal.Register(bank.unit(), location - bank.first());
            case IMMEDIATES -> new Terminal.ImmediateRegister(bank.unit(), location - bank.first());
            default -> new Terminal.UnitPort(bank.unit(), bank.port(), operation);
        };
    }
}
