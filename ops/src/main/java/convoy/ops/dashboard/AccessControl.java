package convoy.ops.dashboard;

import com.sun.net.httpserver.Headers;
import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may see the cluster's jobs. */
public final class AccessControl {
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{16,512}");
    private static final Pattern LOOPBACK_HOST = Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

    record Refusal(int status, String reason) {}

    private final boolean loopback;
    private final byte @Nullable [] token;

    private AccessControl(boolean loopback, byte @Nullable [] token) {
        this.loopback = loopback;
        this.token = token;
    }

    /** For a server at this address. Without a token, it admits only to the loopback address. */
    public static AccessControl of(InetSocketAddress address, @Nullable Path tokenFile) {
        return new AccessControl(
                !address.isUnresolved() && address.getAddress().isLoopbackAddress(),
                tokenFile == null ? null : read(tokenFile));
    }

    private static byte[] read(Path file) {
        String token = new String(UserFiles.read(file), StandardCharsets.UTF_8)
                .replace("\ufeff", "")
                .strip();
        if (!TOKEN.matcher(token).matches()) {
            throw new ConvoyException(
                    file
                            + ": a token is one line of 16 to 512 ASCII characters without spaces, not saved as UTF-16; make one with 'openssl rand -hex 16'");
        }
        return token.getBytes(StandardCharsets.UTF_8);
    }

    Optional<Refusal> refusal(Headers request) {
        if (token != null) {
            String given = Objects.requireNonNullElse(request.getFirst("Authorization"), "")
                    .replaceFirst("(?i)^Bearer +", "");
            return MessageDigest.isEqual(token, given.getBytes(StandardCharsets.UTF_8))
                    ? Optional.empty()
                    : Optional.of(new Refusal(401, "This dashboard needs its token."));
        }
        // A site in the user's browser can point its own name at the loopback address, but cannot hide that name.
        boolean local = loopback
                && LOOPBACK_HOST
                        .matcher(Objects.requireNonNullElse(request.getFirst("Host"), ""))
                        .matches();
        return local
                ? Optional.empty()
                : Optional.of(
                        new Refusal(
                                403,
                                "Beyond the loopback address the dashboard needs a token. Start the service with --dashboard-token-file."));
    }
}
