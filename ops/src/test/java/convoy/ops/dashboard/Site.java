package convoy.ops.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import convoy.ops.embedded.Loopback;
import convoy.ops.service.Monitor;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A dashboard on a free port of the loopback address. */
public record Site(Monitor monitor, Dashboard dashboard, int port) implements AutoCloseable {
    public static Site of(Dashboard dashboard) {
        int port = Loopback.freePorts(1).get(0);
        Monitor monitor =
                new Monitor(Loopback.socket(port), new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), List::of);
        monitor.serveRest(dashboard);
        return new Site(monitor, dashboard, port);
    }

    public static AccessControl local() {
        return AccessControl.of(Loopback.socket(0), null);
    }

    public URI uri(String path) {
        return URI.create("http://" + Loopback.address(port) + "/" + path);
    }

    public JsonNode json(String path) throws IOException {
        return new ObjectMapper().readTree(uri(path).toURL());
    }

    /** Sends the request's lines as they are, and returns the whole answer. */
    String ask(String... lines) throws IOException {
        try (Socket socket = new Socket(Loopback.HOST, port)) {
            socket.getOutputStream()
                    .write((String.join("\r\n", lines) + "\r\nConnection: close\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Override
    public void close() {
        monitor.close();
        dashboard.close();
    }
}
