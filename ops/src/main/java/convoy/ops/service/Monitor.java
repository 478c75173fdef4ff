package convoy.ops.service;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import convoy.common.ConvoyException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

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

    public Monitor(InetSocketAddress address, PrometheusMeterRegistry meters, BooleanSupplier ready) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new ConvoyException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage(), e);
        }
        server.createContext("/metrics", exchange -> reply(exchange, 200, meters.scrape()));
        server.createContext("/health", exchange -> reply(exchange, 200, "alive\n"));
        server.createContext("/ready", exchange -> {
            boolean isReady = ready.getAsBoolean();
            reply(exchange, isReady ? 200 : 503, isReady ? "ready\n" : "not ready\n");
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
