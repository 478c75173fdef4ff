package convoy.common.sim;

import static convoy.common.sim.IntegerOperations.unsigned;
import static java.util.Objects.requireNonNull;

import convoy.common.program.Bits;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The base operations that read or change the program counter. */
final class ControlOperations {
    private static final Pattern BRANCH = Pattern.compile("b((?:eq|ne|gt|ge|lt|le)u?|n?z1?)(r?)");

    enum Kind {
        JUMP,
        BRANCH,
        LOOP
    }

    /** Marks a computation that changes the flow of control, so that translated code knows where it may have to stop. */
    record Transfer(Kind kind, Computation action) implements Computation {
        @Override
        public long apply(long a, long b, long c) {
            return action.apply(a, b, c);
        }
    }

    private ControlOperations() {}

    /** A relative offset is sign-extended from {@code lastWidth}, the width of the port that holds the last input. */
    static @Nullable Computation named(String name, int lastWidth, Processor processor) {
        int offsetBits = Math.min(lastWidth, 32);
        Computation relative = (a, b, c) -> processor.pc + Bits.extend(a, offsetBits, true);
        Matcher branch = BRANCH.matcher(name);
        if (branch.matches()) {
            Computation taken = condition(branch.group(1));
            Computation target = branch.group(2).isEmpty() ? (a, b, c) -> unsigned(a) : relative;
            boolean compares = !branch.group(1).contains("z");
            return new Transfer(
                    Kind.BRANCH,
                    (a, b, c) -> taken.apply(a, b, 0) == 0 ? 0 : processor.jump(target.apply(compares ? c : b, 0, 0)));
        }
        return switch (name) {
            case "jump", "call" -> new Transfer(Kind.JUMP, (a, b, c) -> processor.jump(unsigned(a)));
            case "jumpr", "callr" -> new Transfer(Kind.JUMP, (a, b, c) -> processor.jump(relative.apply(a, 0, 0)));
            case "calla" -> new Transfer(Kind.JUMP, (a, b, c) -> processor.jump(unsigned(a + b)));
            case "hwloop" -> new Transfer(Kind.LOOP, (a, b, c) -> processor.startLoop(unsigned(a), unsigned(b)));
            case "apc" -> relative;
            default -> null;
        };
    }

    private static Computation condition(String test) {
        return switch (test) {
            case "nz" -> (a, b, c) -> unsigned(a);
            case "z" -> (a, b, c) -> IntegerOperations.bit((int) a == 0);
            case "nz1" -> (a, b, c) -> a & 1;
            case "z1" -> (a, b, c) -> ~a & 1;
            default -> requireNonNull(IntegerOperations.named(test, 32));
        };
    }
}
