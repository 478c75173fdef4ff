package convoy.ops.dashboard;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import convoy.common.OwnFiles;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.JobId;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the dashboard: a page that holds no data, and the JSON that it asks for. It changes nothing in the cluster. */
public final class Dashboard implements HttpHandler, AutoCloseable {
    private static final Pattern FILE = Pattern.compile("/([a-z]+\\.(html|css|js|svg))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String JOBS = "/api/jobs/";

    /** Should a name ever reach the page as markup, it could still run nothing and send nothing. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    /** Loaded with the first request for data. */
    private static final class Json {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
                .build();
    }

    private record Reply(int status, String type, byte[] body) {
        static Reply text(int status, String text) {
            return new Reply(status, "text/plain", (text + "\n").getBytes(StandardCharsets.UTF_8));
        }

        static Reply json(Object value) throws IOException {
            return new Reply(200, "application/json", Json.MAPPER.writeValueAsBytes(value));
        }
    }

    private final ClusterView cluster;
    private final AccessControl access;

    public Dashboard(Endpoint kafka, Endpoint zooKeeper, AccessControl access) {
        this(new LiveView(kafka, zooKeeper), access);
    }

    Dashboard(ClusterView cluster, AccessControl access) {
        this.cluster = cluster;
        this.access = access;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            Reply reply = method.equals("GET") || method.equals("HEAD")
                    ? answer(exchange)
                    : Reply.text(405, "The dashboard is read-only.");
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type() + "; charset=utf-8");
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            headers.set("Allow", "GET, HEAD");
            if (reply.status() == 401) {
                headers.set("WWW-Authenticate", "Bearer");
            }
            if (method.equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                exchange.sendResponseHeaders(reply.status(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
            }
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (!path.startsWith("/api/")) {
            return file(path.equals("/") ? "/index.html" : path);
        }
        Optional<AccessControl.Refusal> refusal = access.refusal(exchange.getRequestHeaders());
        if (refusal.isPresent()) {
            return Reply.text(refusal.get().status(), refusal.get().reason());
        }
        long now = System.currentTimeMillis();
        if (path.equals("/api/overview")) {
            URI uri = exchange.getRequestURI();
            return Reply.json(Overview.of(
                    cluster,
                    new Overview.Filter(parameter(uri, "state"), parameter(uri, "submitter"), parameter(uri, "search")),
                    now));
        }
        Optional<JobId> id = JobId.tryParse(path.startsWith(JOBS) ? path.substring(JOBS.length()) : "");
        Board board = cluster.board();
        if (id.isPresent() && !cluster.knowsJobs()) {
            return Reply.text(503, "The cluster's jobs have not been read yet.");
        }
        Optional<KnownJob> job = id.flatMap(board::find);
        return job.isPresent()
                ? Reply.json(JobDetail.of(job.get(), cluster, now))
                : Reply.text(404, "No such job is known here; it may have expired.");
    }

    private static Reply file(String path) {
        Matcher name = FILE.matcher(path);
        Optional<byte[]> content =
                name.matches() ? OwnFiles.read("convoy/ops/dashboard/" + name.group(1)) : Optional.empty();
        return content.map(bytes -> new Reply(200, requireNonNull(TYPES.get(name.group(2))), bytes))
                .orElse(Reply.text(404, "There is no such page."));
    }

    private static String parameter(URI uri, String name) {
        return Arrays.stream(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                .findFirst()
                .orElse("");
    }

    @Override
    public void close() {
        cluster.close();
    }
}
