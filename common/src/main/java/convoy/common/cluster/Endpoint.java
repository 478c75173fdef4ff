package convoy.common.cluster;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where Kafka or ZooKeeper is, and how to log in.
 *
 * @param servers {@code HOST:PORT}, or several with commas between them
 * @param namespace starts the name of every topic, group and ZooKeeper node, so that installations can share servers
 * @param settings the client library's own properties, for TLS and SASL
 */
public record Endpoint(String servers, String namespace, Map<String, String> settings) {
    public static final String DEFAULT_NAMESPACE = "convoy";

    private static final Pattern SERVER = Pattern.compile("[^\\s,/]+:\\d{1,5}");
    private static final Pattern SECRET = Pattern.compile("password|secret|jaas|\\.key$");

    public Endpoint {
        if (!Arrays.stream(servers.split(",", -1)).allMatch(SERVER.asMatchPredicate())) {
            throw new ConvoyException("'" + servers + "' is not an address of the form HOST:PORT");
        }
        if (!namespace.matches("[A-Za-z0-9-]{1,64}")) {
            throw new ConvoyException(
                    "a namespace has 1 to 64 letters, digits and hyphens, unlike '" + namespace + "'");
        }
        settings = Map.copyOf(settings);
    }

    public static Endpoint of(String servers) {
        return new Endpoint(servers, DEFAULT_NAMESPACE, Map.of());
    }

    public Endpoint withNamespace(String name) {
        return new Endpoint(servers, name, settings);
    }

    /** Reads a Java properties file, in the encoding that Kafka's and ZooKeeper's own tools expect. */
    public Endpoint withSettingsFrom(Path file) {
        Properties properties = new Properties();
        try {
            String text = Files.readString(file, StandardCharsets.ISO_8859_1);
            if (text.indexOf('\0') >= 0) {
                throw new ConvoyException(file + ": a properties file cannot be UTF-16; save it as UTF-8");
            }
            // Left in place, a byte order mark would hide the first setting, which is often the one that turns TLS on.
            properties.load(new StringReader(text.replaceFirst("^\u00ef\u00bb\u00bf", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConvoyException(
                    file + ": cannot read the settings (" + e.getClass().getSimpleName() + ")", e);
        }
        return new Endpoint(
                servers,
                namespace,
                properties.stringPropertyNames().stream()
                        .collect(Collectors.toMap(name -> name, properties::getProperty)));
    }

    /** Libraries quote the word that they could not parse, which may be a password. */
    public String withoutSecrets(String message) {
        String safe = message;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            if (SECRET.matcher(setting.getKey().toLowerCase(Locale.ROOT)).find()) {
                for (String word : setting.getValue().split("[\\s=\"';]+", -1)) {
                    if (word.length() > 2 && !word.matches("required|username|password|.*LoginModule")) {
                        safe = safe.replace(word, "[hidden]");
                    }
                }
            }
        }
        return safe;
    }

    @Override
    public String toString() {
        return servers;
    }
}
