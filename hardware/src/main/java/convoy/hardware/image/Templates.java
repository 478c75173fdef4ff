package convoy.hardware.image;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fixed text around images, from resource files with places like <code>{{name}}</code>. */
final class Templates {
    private static final Pattern PLACE = Pattern.compile("\\{\\{(\\w+)}}");

    private Templates() {}

    static byte[] fill(String name, Map<String, ?> values) {
        try (InputStream template = requireNonNull(Templates.class.getResourceAsStream(name))) {
            return PLACE.matcher(new String(template.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(place -> Matcher.quoteReplacement(
                            requireNonNull(values.get(place.group(1))).toString()))
                    .getBytes(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
