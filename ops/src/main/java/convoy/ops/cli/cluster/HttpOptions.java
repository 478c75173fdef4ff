package convoy.ops.cli.cluster;

import convoy.ops.embedded.Loopback;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a service answers HTTP. */
final class HttpOptions {
    private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description =
                    "Serve /metrics, /health, /ready and a coordinator's dashboard here; the default host is loopback.")
    private @Nullable String http;

    Optional<InetSocketAddress> address(BaseCommand command) {
        if (http == null) {
            return Optional.empty();
        }
        Matcher parts = ADDRESS.matcher(http);
        if (!parts.matches()) {
            throw command.wrong("--http needs PORT or HOST:PORT, not '" + http + "'");
        }
        return Optional.of(new InetSocketAddress(
                Objects.requireNonNullElse(parts.group(1), Loopback.HOST),
                command.inRange("--http", Integer.parseInt(parts.group(2)), 1, 65535)));
    }
}
