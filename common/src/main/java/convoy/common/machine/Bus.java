package convoy.common.machine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transport bus, which carries one move per cycle.
 *
 * @param alwaysTrueIndex where the always-true guard stands among all of the bus's guards, or -1. The encoding numbers
 *     guards in that order
 * @param alwaysFalseIndex likewise
 */
public record Bus(
        String name,
        int width,
        List<Guard> guards,
        int alwaysTrueIndex,
        int alwaysFalseIndex,
        List<String> segments,
        int immediateWidth,
        boolean signExtendsImmediates) {
    /** A bus whose constant guards come before the others. */
    public Bus(
            String name,
            int width,
            List<Guard> guards,
            boolean hasAlwaysTrueGuard,
            boolean hasAlwaysFalseGuard,
            List<String> segments,
            int immediateWidth,
            boolean signExtendsImmediates) {
        this(
                name,
                width,
                guards,
                hasAlwaysTrueGuard ? 0 : -1,
                hasAlwaysFalseGuard ? (hasAlwaysTrueGuard ? 1 : 0) : -1,
                segments,
                immediateWidth,
                signExtendsImmediates);
    }

    public boolean hasAlwaysTrueGuard() {
        return alwaysTrueIndex >= 0;
    }

    public boolean hasAlwaysFalseGuard() {
        return alwaysFalseIndex >= 0;
    }

    /** A guard, or a constant one if {@code guard} is null. */
    public record Condition(@Nullable Guard guard, boolean possible) {
        public static final Condition ALWAYS = new Condition(null, true);
        public static final Condition NEVER = new Condition(null, false);

        public static Condition of(@Nullable Guard guard) {
            return new Condition(guard, true);
        }
    }

    /** All guards, constant ones too, in the file's order. */
    public List<Condition> conditions() {
        List<Condition> all = new ArrayList<>();
        int count = guards.size() + (hasAlwaysTrueGuard() ? 1 : 0) + (hasAlwaysFalseGuard() ? 1 : 0);
        for (int i = 0, next = 0; i < count; i++) {
            if (i == alwaysTrueIndex || i == alwaysFalseIndex) {
                all.add(i == alwaysTrueIndex ? Condition.ALWAYS : Condition.NEVER);
            } else {
                all.add(Condition.of(guards.get(next++)));
            }
        }
        return all;
    }
}
