package convoy.explore.sweep;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The operations that the runtime's emulation routines stand in for. The routines have libgcc's names. */
public final class Emulations {
    private static final Pattern INTEGER = Pattern.compile("__(mul|u?div|u?mod|ashl|ashr|lshr)([sdt])i3");
    private static final Map<String, String> INTEGER_OPERATIONS = Map.of(
            "mul", "mul", "div", "div", "udiv", "divu", "mod", "mod", "umod", "modu", "ashl", "shl", "ashr", "shr",
            "lshr", "shru");

    private static final Pattern FLOAT = Pattern.compile("__(add|sub|mul|div|eq|ne|lt|le|gt|ge)([sd])f[23]");
    private static final Map<String, String> OTHERS = Map.of(
            "__floatsisf",
            "cif",
            "__floatunsisf",
            "cifu",
            "__fixsfsi",
            "cfi",
            "__fixunssfsi",
            "cfiu",
            "__convoy_sqrtf",
            "sqrtf");

    private Emulations() {}

    /** Empty if no operation on a word would spare the routine or make it faster. */
    public static List<String> operationsFor(String routine, int wordBits) {
        boolean wide = wordBits == Long.SIZE;
        Matcher integer = INTEGER.matcher(routine);
        if (integer.matches()) {
            String operation = requireNonNull(INTEGER_OPERATIONS.get(integer.group(1)));
            // A product of double words is built from both halves of the words' products.
            return !wide && routine.equals("__muldi3")
                    ? List.of("mul", "mulhiu")
                    : List.of(wide ? operation + "64" : operation);
        }
        Matcher floating = FLOAT.matcher(routine);
        if (floating.matches()) {
            boolean single = floating.group(2).equals("s");
            return single || wide ? List.of(floating.group(1) + (single ? "f" : "d")) : List.of();
        }
        return Stream.ofNullable(OTHERS.get(routine)).toList();
    }
}
