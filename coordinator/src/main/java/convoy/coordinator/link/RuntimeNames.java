package convoy.coordinator.link;

import convoy.common.llvm.Symbol;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The symbols that a program's own definition must stay visible for, although no IR may refer to them yet. */
public final class RuntimeNames {
    /** The routines of libgcc and its like are among the names that C reserves. */
    private static final String COMPILER_SUPPORT = "__\\w+|_Unwind_\\w+|_start";

    /** The system's libraries call a program's own allocator. */
    private static final String ALLOCATION =
            "(m|c|re|v|pv|aligned_)alloc|free|(posix_)?memalign|malloc_usable_size|reallocarray|_Z(nw|na|dl|da).*";

    /** LLVM turns loops, copies and other calls into these. */
    private static final String STRINGS = "mem(cpy|move|set|cmp|chr|rchr|pcpy|ccpy)|bcmp|bzero|st[rp]n?cpy|wcslen"
            + "|str(n?len|n?cat|n?cmp|r?chr|dup|lcpy|lcat)|v?sn?printf|f?puts|fputc|putchar|fwrite";

    private static final String MATHEMATICS =
            "(a?(sin|cos|tan)h?|atan2|sincos|sqrt|cbrt|pow|exp(2|10|m1)?|log(2|10|1p|b)?|ldexp|frexp|modf"
                    + "|f(abs|ma|mod|min|max)|f(min|max)imum(_num)?|floor|ceil|trunc|l{0,2}(rint|round)|roundeven|nearbyint|copysign)(f|l|f128)?"
                    + "|fe[gs]et(env|mode|round)";

    private RuntimeNames() {}

    public static Predicate<String> ofSystem() {
        return Pattern.compile(String.join("|", COMPILER_SUPPORT, ALLOCATION, STRINGS, MATHEMATICS))
                .asMatchPredicate();
    }

    public static Predicate<String> of(RuntimeLibrary library) {
        Set<String> names = library.members().stream()
                .flatMap(member -> member.symbols().stream())
                .map(Symbol::name)
                .collect(Collectors.toSet());
        return names::contains;
    }
}
