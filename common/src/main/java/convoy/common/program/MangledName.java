package convoy.common.program;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads the name and the scopes of a function from its symbol in the Itanium C++ ABI, and skips all types. LLVM's C API
 * has no demangler, and a coordinator must give the same answer whatever tools its host has.
 */
final class MangledName {
    private static final int MAX_NESTING = 16;

    static final Map<String, String> OPERATORS = Arrays.stream("""
            nw_new na_new[] dl_delete da_delete[] ps+ ng- ad& de* co~ pl+ mi- ml* dv/ rm% an& or| eo^ aS= pL+= mI-= mL*= \
            dV/= rM%= aN&= oR|= eO^= ls<< rs>> lS<<= rS>>= eq== ne!= lt< gt> le<= ge>= ss<=> nt! aa&& oo|| pp++ mm-- cm, \
            pm->* pt-> cl() ix[]""".split(" "))
            .collect(Collectors.toMap(
                    each -> each.substring(0, 2), each -> each.substring(2).replace('_', ' ')));

    private static final Pattern LENGTH = Pattern.compile("[1-9]\\d{0,5}");
    private static final Pattern QUALIFIERS = Pattern.compile("[rVKRO]*");
    private static final Pattern STRUCTOR = Pattern.compile("[CD][0-5]");
    private static final Pattern NUMBERING = Pattern.compile("\\d*_");

    /** Pieces of a type that have no end mark, and whose digits and capitals mean nothing else. */
    private static final Pattern ATOM = Pattern.compile(
            "[ST][0-9A-Z]*_|S[a-z]|A\\d*_|D[vFBU]\\d+_|D[^tT]|f[pL][\\dp]*_|L[a-z]n?[0-9a-f]*E|[CD][0-5]|Ut\\d*_");

    /** What an {@code E} closes. */
    private static final Pattern OPENING = Pattern.compile("[INXJFZ]|D[tT]|Ul|L(_Z)?");

    private static final Pattern LITERAL_END = Pattern.compile("n?\\d+E");

    private final String text;
    private final List<String> scopes = new ArrayList<>();
    private int at = "_Z".length();

    private MangledName(String text) {
        this.text = text;
    }

    /** Empty if the symbol is not mangled, or in a way that is not read here. */
    static Optional<String> qualifiedName(String symbol) {
        MangledName reader = new MangledName(symbol);
        return symbol.startsWith("_Z") && reader.name(0)
                ? Optional.of(String.join("::", reader.scopes))
                : Optional.empty();
    }

    private boolean name(int nesting) {
        if (take("Z")) {
            // Something local, such as a lambda: its function with the parameters, and then its own name.
            return nesting < MAX_NESTING && name(nesting + 1) && skipToEnd() && name(nesting + 1);
        }
        if (!take("N")) {
            return (!text.startsWith("St", at) || component()) && component();
        }
        take(QUALIFIERS);
        do {
            if (!component()) {
                return false;
            }
        } while (!take("E"));
        return true;
    }

    private boolean component() {
        take("L");
        String operator = OPERATORS.get(text.substring(at, Math.min(at + 2, text.length())));
        String found;
        if (operator != null) {
            at += 2;
            found = "operator" + operator;
        } else if (take("St")) {
            found = "std";
        } else if (take("Ul")) {
            found = skipToEnd() && !take(NUMBERING).isEmpty() ? "(lambda)" : "";
        } else if (!scopes.isEmpty() && !take(STRUCTOR).isEmpty()) {
            found = (text.charAt(at - 2) == 'D' ? "~" : "") + scopes.get(scopes.size() - 1);
        } else {
            String identifier = identifier();
            found = identifier.startsWith("_GLOBAL__N")
                    ? "(anonymous namespace)"
                    : identifier.startsWith("$_") ? "(lambda)" : identifier;
        }
        scopes.add(found);
        while (take("B")) {
            identifier();
        }
        return !found.isEmpty() && (!take("I") || skipToEnd());
    }

    /** Passes the {@code E} that closes what has been opened. */
    private boolean skipToEnd() {
        StringBuilder open = new StringBuilder("I");
        while (!open.isEmpty() && at < text.length()) {
            int last = open.length() - 1;
            if (take("E") || (open.charAt(last) == 'L' && !take(LITERAL_END).isEmpty())) {
                if (open.charAt(last) == 'U') {
                    take(NUMBERING);
                }
                open.setLength(last);
            } else if (take(ATOM).isEmpty() && identifier().isEmpty()) {
                String opening = take(OPENING);
                if (opening.isEmpty()) {
                    at++;
                } else {
                    open.append(opening.charAt(0));
                }
            }
        }
        return open.isEmpty();
    }

    private String identifier() {
        String digits = take(LENGTH);
        int start = at;
        at = Math.min(text.length(), at + (digits.isEmpty() ? 0 : Integer.parseInt(digits)));
        return text.substring(start, at);
    }

    private boolean take(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    private String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return "";
        }
        at = matcher.end();
        return requireNonNull(matcher.group());
    }
}
