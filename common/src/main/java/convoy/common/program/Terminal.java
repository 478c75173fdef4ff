package convoy.common.program;

import org.jspecify.annotations.Nullable;

/** Where a move reads or writes. */
public sealed interface Terminal {
    record Register(String file, int index) implements Terminal {}

    record ImmediateRegister(String unit, int index) implements Terminal {}

    /** A port of a function unit or of the control unit. On a trigger port, {@code operation} is what starts. */
    record UnitPort(String unit, String port, @Nullable String operation) implements Terminal {}

    record ShortImmediate(Constant value) implements Terminal {}
}
