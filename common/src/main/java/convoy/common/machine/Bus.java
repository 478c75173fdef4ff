package convoy.common.machine;

import java.util.List;

/** A transport bus, which carries one move per cycle. */
public record Bus(
        String name,
        int width,
        List<Guard> guards,
        boolean hasAlwaysTrueGuard,
        boolean hasAlwaysFalseGuard,
        List<String> segments,
        int immediateWidth,
        boolean signExtendsImmediates) {}
