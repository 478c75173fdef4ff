package convoy.common.program;

import static java.util.Objects.requireNonNull;

import java.io.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a function's template arguments and parameter types from its symbol in the Itanium C++ ABI, and spells them as
 * {@code c++filt} does. Template parameters stay {@code T}, {@code T2} and so on. Where {@link MangledName} skips what it
 * does not know, this gives up, since one missed type would shift every later substitution.
 */
final class MangledSignature {
    private static final int MAX_NESTING = 64;

    /** Substitutions let a short symbol stand for a text of any length. */
    private static final int MAX_LENGTH = 1000;

    /** Where a pointer's star goes in an array or function type. */
    private static final String HOLE = "\0";

    private static final Map<String, String> BUILT_IN = table("""
            v=void w=wchar_t b=bool c=char a=signed+char h=unsigned+char s=short t=unsigned+short i=int j=unsigned+int \
            l=long m=unsigned+long x=long+long y=unsigned+long+long f=float d=double e=long+double z=...""");
    private static final Map<String, String> ABBREVIATED = table("""
            Dn=decltype(nullptr) Dh=half Ds=char16_t Di=char32_t Du=char8_t Da=auto Sa=std::allocator \
            Sb=std::basic_string Ss=std::string""");

    private static final class Unreadable extends RuntimeException {
        @Serial
        private static final long serialVersionUID = 1;
    }

    /** The qualifiers are those of a member function. */
    private record Name(String text, boolean hasReturnType, String qualifiers) {}

    private final String text;
    private final List<String> substitutions = new ArrayList<>();
    private int at = "_Z".length();
    private int nesting;

    private MangledSignature(String text) {
        this.text = text;
    }

    private static Map<String, String> table(String entries) {
        return Stream.of(entries.split(" ", -1))
                .map(entry -> entry.replace('+', ' ').split("=", 2))
                .collect(Collectors.toUnmodifiableMap(entry -> entry[0], entry -> entry[1]));
    }

    /** Empty if the symbol is not mangled, or in a way that is not read here, as with an expression in a type. */
    static Optional<String> of(String symbol) {
        if (!symbol.startsWith("_Z")) {
            return Optional.empty();
        }
        try {
            MangledSignature reader = new MangledSignature(symbol);
            String signature = reader.function().replace(HOLE, "");
            return reader.at == symbol.length() ? Optional.of(signature) : Optional.empty();
        } catch (Unreadable e) {
            return Optional.empty();
        }
    }

    private String function() {
        Name name = name();
        if (atEnd()) {
            return name.text;
        }
        if (name.hasReturnType) {
            type();
        }
        return name.text + parameters() + name.qualifiers;
    }

    private String parameters() {
        List<String> types = new ArrayList<>();
        while (!atEnd()) {
            types.add(nested(this::type));
        }
        return types.equals(List.of("void")) ? "()" : "(" + String.join(", ", types) + ")";
    }

    private Name name() {
        if (take("Z")) {
            String outer = nested(this::function);
            need("E");
            Name local = deeper(this::name);
            match("_\\d|__\\d+_|");
            return new Name(outer + "::" + local.text, local.hasReturnType, local.qualifiers);
        }
        if (take("N")) {
            return nestedName();
        }
        String name = (take("St") ? "std::" : "") + unqualifiedName();
        return next("I") ? new Name(remember(name) + arguments(), true, "") : new Name(name, false, "");
    }

    private Name nestedName() {
        String qualifiers = qualifiers() + (take("R") ? " &" : take("O") ? " &&" : "");
        String name = take("St") ? "std" : next("S") ? substitution() : next("T") ? remember(parameter()) : "";
        String last = name.substring(name.lastIndexOf(':') + 1);
        boolean isTemplate = false;
        boolean returns = true;
        while (!take("E")) {
            isTemplate = next("I");
            if (isTemplate) {
                name += arguments();
            } else {
                String structor = match("[CD][0-5]|");
                returns = structor.isEmpty() && !next("cv");
                last = structor.isEmpty() ? unqualifiedName() : (structor.startsWith("D") ? "~" : "") + last;
                skipTags();
                name += (name.isEmpty() ? "" : "::") + last;
            }
            if (!next("E")) {
                remember(name);
            }
        }
        return new Name(name, isTemplate && returns, qualifiers);
    }

    private String unqualifiedName() {
        take("L");
        String name;
        if (take("cv")) {
            name = "operator " + nested(this::type);
        } else if (take("Ul")) {
            String parameters = parameters();
            need("E");
            name = "{lambda" + parameters + "#" + (number(10) + 1) + "}";
        } else {
            name = lookUp(MangledName.OPERATORS, 2)
                    .map(sign -> "operator" + sign)
                    .orElseGet(this::identifier);
        }
        skipTags();
        return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
    }

    private void skipTags() {
        while (take("B")) {
            identifier();
        }
    }

    private String identifier() {
        int length = Integer.parseInt(match("[1-9]\\d{0,2}"));
        return match(".{" + length + "}");
    }

    private String arguments() {
        need("I");
        return "<" + argumentList() + ">";
    }

    private String argumentList() {
        List<String> arguments = new ArrayList<>();
        while (!take("E")) {
            arguments.add(nested(take("J") ? this::argumentList : take("L") ? this::literal : this::type));
        }
        arguments.removeIf(String::isEmpty);
        return String.join(", ", arguments);
    }

    private String literal() {
        String type = type();
        String value = match("n?\\d+").replace('n', '-');
        need("E");
        return type.equals("bool") ? String.valueOf(!value.equals("0")) : value;
    }

    private String type() {
        Optional<String> builtIn = lookUp(BUILT_IN, 1).or(() -> next("D") ? lookUp(ABBREVIATED, 2) : Optional.empty());
        if (builtIn.isPresent()) {
            return builtIn.get();
        }
        if (next("T") || (next("S") && !next("St"))) {
            String known = next("T") ? remember(parameter()) : substitution();
            return next("I") ? remember(known + arguments()) : known;
        }
        return remember(deeper(this::compoundType));
    }

    private String compoundType() {
        String qualifiers = qualifiers();
        if (!qualifiers.isEmpty()) {
            // A member function's qualifiers are part of its type, and so make no substitution of their own.
            return (next("F") ? deeper(this::compoundType) : type()) + qualifiers;
        }
        return switch (match("[PROAFM]|Dp|")) {
            case "P" -> pointer("*", type());
            case "R" -> pointer("&", type());
            case "O" -> pointer("&&", type());
            case "M" -> pointer(type() + "::*", type());
            case "Dp" -> type() + "...";
            case "A" -> declarator("[" + match("\\d*_").replace("_", "]"), type());
            case "F" -> {
                String result = type();
                String parameters = parameters();
                need("E");
                yield declarator(parameters, result);
            }
            default -> name().text;
        };
    }

    private static String declarator(String suffix, String inner) {
        return inner.contains(HOLE) ? inner.replace(HOLE, HOLE + suffix) : inner + " " + HOLE + suffix;
    }

    private static String pointer(String sign, String target) {
        if (!target.contains(HOLE)) {
            return target + (sign.contains("::") ? " " : "") + sign;
        }
        return target.replace(HOLE, target.contains(HOLE + ")") ? sign + HOLE : "(" + sign + HOLE + ")");
    }

    private String qualifiers() {
        String given = match("r?V?K?");
        return (given.contains("K") ? " const" : "")
                + (given.contains("V") ? " volatile" : "")
                + (given.contains("r") ? " restrict" : "");
    }

    private String parameter() {
        need("T");
        int index = number(10);
        return index == 0 ? "T" : "T" + (index + 1);
    }

    private String substitution() {
        return lookUp(ABBREVIATED, 2).orElseGet(() -> {
            need("S");
            int index = number(36);
            require(index < substitutions.size());
            return substitutions.get(index);
        });
    }

    /** The ABI counts {@code _}, {@code 0_}, {@code 1_} and so on. */
    private int number(int radix) {
        String digits = match(radix == 10 ? "\\d{0,4}" : "[0-9A-Z]{0,4}");
        need("_");
        return digits.isEmpty() ? 0 : Integer.parseInt(digits, radix) + 1;
    }

    private String remember(String candidate) {
        require(candidate.length() <= MAX_LENGTH);
        substitutions.add(candidate);
        return candidate;
    }

    /** A part that is complete, so that no pointer around it can reach into it. */
    private String nested(Supplier<String> part) {
        return deeper(part).replace(HOLE, "");
    }

    private <T> T deeper(Supplier<T> part) {
        require(++nesting <= MAX_NESTING);
        T result = part.get();
        nesting--;
        return result;
    }

    private Optional<String> lookUp(Map<String, String> table, int length) {
        Optional<String> found =
                Optional.ofNullable(table.get(text.substring(at, Math.min(at + length, text.length()))));
        at += found.isPresent() ? length : 0;
        return found;
    }

    private boolean atEnd() {
        return at == text.length() || next("E");
    }

    private boolean next(String expected) {
        return text.startsWith(expected, at);
    }

    private boolean take(String expected) {
        boolean found = next(expected);
        at += found ? expected.length() : 0;
        return found;
    }

    private void need(String expected) {
        require(take(expected));
    }

    private String match(String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text).region(at, text.length());
        require(matcher.lookingAt());
        at = matcher.end();
        return requireNonNull(matcher.group());
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new Unreadable();
        }
    }
}
