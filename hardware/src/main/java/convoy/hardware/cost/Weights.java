package convoy.hardware.cost;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.ToDoubleFunction;

/** The LUTs or nanoseconds of each term. */
public record Weights(Map<Term, Double> values) implements ToDoubleFunction<Term> {
    /** What {@code benchmarks/costs --fit} found. */
    public static final Weights FITTED = load();

    private static Weights load() {
        try (InputStream file = requireNonNull(Weights.class.getResourceAsStream("weights.properties"))) {
            Properties properties = new Properties();
            properties.load(file);
            Map<Term, Double> values = new EnumMap<>(Term.class);
            properties.forEach(
                    (term, value) -> values.put(Term.valueOf((String) term), Double.valueOf((String) value)));
            return new Weights(values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A term that has not been fitted has its nominal weight. */
    @Override
    public double applyAsDouble(Term term) {
        return values.getOrDefault(term, term.nominal());
    }
}
