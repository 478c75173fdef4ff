package convoy.hardware.gates;

import static convoy.hardware.gates.GateGraph.HIGH;
import static convoy.hardware.gates.GateGraph.LOW;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Builds the gates of a Verilog expression in which each operand is written {@code %s}. */
public final class Expressions {
    private static final Pattern TOKEN = Pattern.compile("%s|\\$signed|\\d+('[bdh]\\w+)?|<<|>>|[=!<>]=|&&|\\|\\||\\S");
    /** From the one that binds least. */
    private static final List<List<String>> BINARY = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("|"),
            List.of("^"),
            List.of("&"),
            List.of("==", "!="),
            List.of("<", ">", "<=", ">="),
            List.of("<<", ">>"),
            List.of("+", "-"),
            List.of("*"));

    private static final Map<Character, Integer> RADIX = Map.of('b', 2, 'd', 10, 'h', 16);

    /** Verilog evaluates an expression in the width of its context, which is at least its own. */
    private record Value(int width, IntFunction<int[]> in) {
        static Value of(int... bits) {
            return new Value(bits.length, width -> Arrays.copyOf(bits, width));
        }

        int[] bits() {
            return in.apply(width);
        }
    }

    private final GateGraph graph;
    private final Words words;
    private final List<String> tokens;
    private final Iterator<int[]> operands;
    private int next;

    private Expressions(GateGraph graph, String format, List<int[]> operands) {
        this.graph = graph;
        this.operands = operands.iterator();
        words = new Words(graph);
        tokens = TOKEN.matcher(format).results().map(MatchResult::group).toList();
    }

    /** Operands and result have their least significant bit first. */
    public static int[] build(GateGraph graph, String format, List<int[]> operands, int width) {
        Expressions parser = new Expressions(graph, format, operands);
        Value value = parser.conditional();
        parser.expect("");
        return Arrays.copyOf(value.in.apply(Math.max(width, value.width)), width);
    }

    private Value conditional() {
        Value first = binary(0);
        if (!accept("?")) {
            return first;
        }
        int select = words.any(first.bits());
        Value ifHigh = conditional();
        expect(":");
        return bitwise(List.of(ifHigh, conditional()), (high, low) -> graph.mux(select, high, low));
    }

    private Value binary(int level) {
        if (level == BINARY.size()) {
            return unary();
        }
        Value left = binary(level + 1);
        while (BINARY.get(level).contains(peek())) {
            String operator = tokens.get(next++);
            List<Value> terms = new ArrayList<>(List.of(left, binary(level + 1)));
            while ("&|^".contains(operator) && accept(operator)) {
                terms.add(binary(level + 1));
            }
            left = switch (operator) {
                case "&" -> bitwise(terms, graph::and);
                case "|" -> bitwise(terms, graph::or);
                case "^" -> bitwise(terms, graph::xor);
                default -> apply(operator, left, terms.get(1));
            };
        }
        return left;
    }

    private Value apply(String operator, Value a, Value b) {
        int common = Math.max(a.width, b.width);
        return switch (operator) {
            case "+" -> new Value(common, width -> words.sum(a.in.apply(width), b.in.apply(width), LOW));
            case "-" -> new Value(common, width -> words.sum(a.in.apply(width), Words.not(b.in.apply(width)), HIGH));
            case "*" -> new Value(common, width -> words.product(a.in.apply(width), b.in.apply(width)));
            case "<<", ">>" ->
                new Value(a.width, width -> words.shift(a.in.apply(width), b.bits(), operator.equals("<<")));
            case "&&" -> Value.of(graph.and(words.any(a.bits()), words.any(b.bits())));
            case "||" -> Value.of(graph.or(words.any(a.bits()), words.any(b.bits())));
            default -> Value.of(compare(operator, a.in.apply(common), b.in.apply(common)));
        };
    }

    private int compare(String operator, int[] a, int[] b) {
        return switch (operator) {
            case "==" -> words.differ(a, b) ^ 1;
            case "!=" -> words.differ(a, b);
            case "<" -> words.less(a, b);
            case ">" -> words.less(b, a);
            case "<=" -> words.less(b, a) ^ 1;
            default -> words.less(a, b) ^ 1;
        };
    }

    private static Value bitwise(List<Value> terms, IntBinaryOperator gate) {
        return new Value(terms.stream().mapToInt(Value::width).max().orElseThrow(), width -> {
            List<int[]> all = terms.stream().map(term -> term.in.apply(width)).toList();
            return Words.of(
                    width, bit -> Words.reduce(Words.of(all.size(), i -> all.get(i)[bit]), 0, all.size(), gate));
        });
    }

    private Value unary() {
        String token = peek();
        next++;
        return switch (token) {
            case "%s" -> Value.of(operands.next());
            case "~" -> inverted(unary());
            case "-" -> apply("-", Value.of(LOW), unary());
            case "!" -> Value.of(words.any(unary().bits()) ^ 1);
            case "|" -> Value.of(words.any(unary().bits()));
            case "&" -> Value.of(words.any(Words.not(unary().bits())) ^ 1);
            case "$signed" -> signed(unary().bits());
            case "(" -> closedBy(")", conditional());
            case "{" -> closedBy("}", concatenation());
            default -> literal(token);
        };
    }

    private static Value inverted(Value value) {
        return new Value(value.width, width -> Words.not(value.in.apply(width)));
    }

    private static Value signed(int[] bits) {
        return new Value(bits.length, width -> Words.of(width, i -> bits[Math.min(i, bits.length - 1)]));
    }

    private Value concatenation() {
        if (tokens.get(next + 1).equals("{") && Character.isDigit(peek().charAt(0))) {
            int times = Integer.parseInt(tokens.get(next++));
            int[] part = unary().bits();
            return Value.of(Words.of(times * part.length, i -> part[i % part.length]));
        }
        int[] high = conditional().bits();
        int[] low = accept(",") ? concatenation().bits() : new int[0];
        return Value.of(Words.of(low.length + high.length, i -> i < low.length ? low[i] : high[i - low.length]));
    }

    private Value literal(String token) {
        if (!token.matches("\\d.*")) {
            throw unexpected(token);
        }
        int quote = token.indexOf('\'');
        BigInteger value = quote < 0
                ? new BigInteger(token)
                : new BigInteger(token.substring(quote + 2), RADIX.getOrDefault(token.charAt(quote + 1), 10));
        int width = quote < 0 ? Integer.SIZE : Integer.parseInt(token.substring(0, quote));
        return Value.of(Words.of(width, i -> value.testBit(i) ? HIGH : LOW));
    }

    private Value closedBy(String token, Value value) {
        expect(token);
        return value;
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next) : "";
    }

    private boolean accept(String token) {
        boolean found = peek().equals(token);
        next += found ? 1 : 0;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw unexpected(peek());
        }
    }

    private IllegalArgumentException unexpected(String token) {
        return new IllegalArgumentException("unexpected '" + token + "' in " + String.join(" ", tokens));
    }
}
