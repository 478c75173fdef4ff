package convoy.backend.plugin;

import java.util.List;
import java.util.regex.Pattern;

/** The operations that put a condition, 0 or 1, into a guarded result port when their second operand is zero. */
public final class PortTest {
    private static final Pattern KEEPS_CONDITION = Pattern.compile("(ne|gtu?|add|sub|ior|xor)(64)?");

    private PortTest() {}

    public static List<Implementation> choices(List<Implementation> implementations, int resultBank) {
        return implementations.stream()
                .filter(each -> each.fullWidth()
                        && KEEPS_CONDITION.matcher(each.operation()).matches())
                .filter(each -> each.outputs()[0] == resultBank)
                .limit(1)
                .toList();
    }
}
