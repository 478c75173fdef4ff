package convoy.ops.cli.cluster;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 90s}, {@code 30m}, {@code 24h} or {@code 7d}. */
final class DurationConverter implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        if (!text.matches("[1-9]\\d{0,4}[smhd]")) {
            throw new TypeConversionException("'" + text + "' is not a time such as 90s, 30m, 24h or 7d");
        }
        return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
    }
}
