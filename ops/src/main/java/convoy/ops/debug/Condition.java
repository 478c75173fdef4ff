package convoy.ops.debug;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates a breakpoint's condition: comparisons of expressions, joined by {@code &&} and {@code ||}. */
final class Condition {
    private static final Pattern COMPARISON = Pattern.compile("[=!<>]=|<|(?<!-)>");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d+\\.\\d*(e[-+]?\\d{1,4})?");

    private final Values values;
    private final VisibleVariables names;

    Condition(Values values, SourceFrame frame) {
        this.values = values;
        names = new VisibleVariables(values, frame);
    }

    /** Throws {@link ConvoyException} or {@link Unavailable} if it cannot be told. */
    boolean holds(String text) {
        return Stream.of(text.split("\\|\\|", -1))
                .anyMatch(alternative -> Stream.of(alternative.split("&&", -1)).allMatch(this::compares));
    }

    private boolean compares(String text) {
        Matcher operator = COMPARISON.matcher(text);
        if (!operator.find()) {
            boolean negated = text.strip().startsWith("!");
            return (number(text.strip().substring(negated ? 1 : 0)).signum() == 0) == negated;
        }
        int order = number(text.substring(0, operator.start())).compareTo(number(text.substring(operator.end())));
        return switch (requireNonNull(operator.group())) {
            case "==" -> order == 0;
            case "!=" -> order != 0;
            case "<" -> order < 0;
            case "<=" -> order <= 0;
            case ">" -> order > 0;
            default -> order >= 0;
        };
    }

    private BigDecimal number(String text) {
        if (DECIMAL.matcher(text.strip()).matches()) {
            return new BigDecimal(text.strip());
        }
        Value value = ExpressionParser.evaluate(text, values, names);
        Type type = value.type().bare();
        return switch (type.kind()) {
            case SIGNED, UNSIGNED, SIGNED_CHAR, UNSIGNED_CHAR, BOOLEAN, ENUM, POINTER ->
                new BigDecimal(values.number(value));
            case FLOAT -> finite(FloatText.of(values.number(value), type.size(), type.name()));
            default -> throw new ConvoyException(value.type().name() + " is not a number");
        };
    }

    private static BigDecimal finite(String shown) {
        try {
            return new BigDecimal(shown);
        } catch (NumberFormatException e) {
            throw new ConvoyException(shown + " is not a finite number", e);
        }
    }
}
