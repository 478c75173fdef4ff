package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.debug.SourceType.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Evaluates the part of C that names an object: variables, numbers, parentheses and {@code . -> [] * &}. */
final class ExpressionParser {
    private static final int MAX_LENGTH = 1000;
    private static final Pattern TOKEN = Pattern.compile("->|[\\p{L}\\w$]+(::[\\p{L}\\w$]+)*+|\\S");

    private final Values values;
    private final VisibleVariables names;
    private final Deque<String> tokens;

    private ExpressionParser(Values values, VisibleVariables names, String text) {
        this.values = values;
        this.names = names;
        tokens =
                TOKEN.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new));
    }

    static Value evaluate(String text, Values values, VisibleVariables names) {
        if (text.length() > MAX_LENGTH) {
            throw new ConvoyException("an expression may have " + MAX_LENGTH + " characters at most");
        }
        ExpressionParser parser = new ExpressionParser(values, names, text);
        Value value = parser.unary();
        if (!parser.tokens.isEmpty()) {
            throw unexpected(parser.tokens.element());
        }
        return value;
    }

    private Value unary() {
        if (take("*")) {
            return element(unary(), 0);
        }
        if (take("&")) {
            return address(unary());
        }
        Value value = values.referent(primary());
        while (true) {
            if (take("[")) {
                Value position = unary();
                expect("]");
                value = subscript(value, position);
            } else if (take(".")) {
                value = member(value, next());
            } else if (take("->")) {
                value = member(element(value, 0), next());
            } else {
                return value;
            }
        }
    }

    private Value primary() {
        if (take("(")) {
            Value value = unary();
            expect(")");
            return value;
        }
        String token = take("-") ? "-" + next() : next();
        if (Character.isJavaIdentifierStart(token.charAt(0))) {
            return names.find(token);
        }
        try {
            return new Value.Constant(Type.integer(), Long.decode(token), null);
        } catch (NumberFormatException e) {
            throw unexpected(token);
        }
    }

    private Value subscript(Value base, Value position) {
        if (!EnumSet.of(Kind.SIGNED, Kind.UNSIGNED, Kind.SIGNED_CHAR, Kind.UNSIGNED_CHAR, Kind.BOOLEAN, Kind.ENUM)
                .contains(position.type().bare().kind())) {
            throw new ConvoyException(
                    "an index must be an integer, not " + position.type().name());
        }
        return Values.orMissing(
                element(base, 0).type(),
                () -> element(base, values.number(position).longValue()));
    }

    private Value element(Value base, long position) {
        Kind kind = base.type().bare().kind();
        if (kind != Kind.POINTER && kind != Kind.ARRAY) {
            throw new ConvoyException(base.type().name() + " is neither a pointer nor an array");
        }
        return values.element(base, position);
    }

    private Value address(Value value) {
        Type pointer = value.type().pointer(values.pointerBytes());
        if (value instanceof Value.Stored stored && stored.width() == 0) {
            return new Value.Constant(pointer, stored.address(), stored.space());
        }
        return new Value.Missing(
                pointer, value instanceof Value.Missing missing ? missing.reason() : "it has no address");
    }

    private Value member(Value whole, String name) {
        return member(values, whole, name)
                .map(values::referent)
                .orElseThrow(() -> new ConvoyException(whole.type().name() + " has no member '" + name + "'"));
    }

    /** Looks into base classes and members without a name too. */
    static Optional<Value> member(Values values, Value whole, String name) {
        Kind kind = values.index.resolve(whole.type()).kind();
        List<Value.Named> members = kind == Kind.STRUCT || kind == Kind.UNION ? values.members(whole) : List.of();
        return Stream.concat(
                        members.stream()
                                .filter(member -> member.name().equals(name))
                                .map(Value.Named::value),
                        members.stream()
                                .filter(member -> member.name().startsWith("<"))
                                .flatMap(member -> member(values, member.value(), name).stream()))
                .findFirst();
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }

    private void expect(String token) {
        if (!take(token)) {
            throw unexpected(next());
        }
    }

    private String next() {
        if (tokens.isEmpty()) {
            throw new ConvoyException("the expression ends too early");
        }
        return tokens.remove();
    }

    private static ConvoyException unexpected(String token) {
        return new ConvoyException(
                "'" + token + "' is not understood; an expression has variables, numbers and . -> [] * & ( )");
    }
}
