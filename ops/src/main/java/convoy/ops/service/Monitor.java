package convoy.ops.service;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import convoy.common.ConvoyException;
import convoy.common.cluster.Problem;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Serves {@code /metrics} for Prometheus, {@code /health} and {@code /ready}. None of them shows anything of a job. */
public final class Monitor implements AutoCloseable {
    private static final int THREADS = 8;

    static {
        // Otherwise a client that never finishes its request, or never reads the answer, keeps a thread for good.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "60");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    /** The process is ready while there are no obstacles. */
    public Monitor(InetSocketAddress address, PrometheusMeterRegistry meters, Supplier<List<Problem>> obstacles) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new ConvoyException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage(), e);
        }
        server.createContext("/metrics", exchange -> reply(exchange, 200, meters.scrape()));
        server.createContext("/health", exchange -> reply(exchange, 200, "alive\n"));
        server.createContext("/ready", exchange -> {
            String reasons =
                    obstacles.get().stream().map(problem -> problem + "\n").collect(Collectors.joining());
            reply(exchange, reasons.isEmpty() ? 200 : 503, reasons.isEmpty() ? "ready\n" : "not ready\n" + reasons);
        });
        server.setExecutor(threads);
        server.start();
    }

    /** Lets the handler answer every other path. */
    public void serveRest(HttpHandler handler) {
        server.createContext("/", handler);
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
