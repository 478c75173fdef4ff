package convoy.backend;

import java.util.function.Supplier;

/** Is shown each function after each pass, and after each phase from lowering to the schedule. */
@FunctionalInterface
public interface PassListener {
    PassListener NONE = (function, pass, nanoseconds, text) -> {};

    /**
     * Called on the compiling thread.
     *
     * @param pass one of {@link Passes#stages}
     * @param text the function as it is now, which can be asked for only during the call
     */
    void after(String function, String pass, long nanoseconds, Supplier<String> text);
}
