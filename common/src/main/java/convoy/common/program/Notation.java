package convoy.common.program;

import convoy.common.machine.Guard;

/** The assembly spelling of the parts of an instruction. */
public final class Notation {
    private Notation() {}

    public static String of(Move move) {
        Guard guard = move.guard();
        return (guard == null ? "" : of(guard) + " ") + of(move.source()) + " -> " + of(move.destination());
    }

    public static String of(Guard guard) {
        String sign = guard.inverted() ? "!" : "?";
        if (guard instanceof Guard.OfRegister register) {
            return sign + register.file() + "." + register.index();
        }
        Guard.OfPort port = (Guard.OfPort) guard;
        return sign + port.unit() + "." + port.port();
    }

    public static String of(Terminal terminal) {
        if (terminal instanceof Terminal.Register register) {
            return register.file() + "." + register.index();
        }
        if (terminal instanceof Terminal.ImmediateRegister register) {
            return register.unit() + "." + register.index();
        }
        if (terminal instanceof Terminal.UnitPort port) {
            return port.unit() + "." + port.port() + (port.operation() == null ? "" : "." + port.operation());
        }
        return of(((Terminal.ShortImmediate) terminal).value());
    }

    public static String of(Constant constant) {
        if (constant instanceof Constant.Reference reference) {
            long addend = reference.addend();
            return reference.symbol() + (addend == 0 ? "" : (addend > 0 ? "+" : "") + addend);
        }
        return Long.toString(Bits.valueOf(constant));
    }
}
