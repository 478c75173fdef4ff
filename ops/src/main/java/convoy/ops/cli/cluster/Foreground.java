package convoy.ops.cli.cluster;

import convoy.cluster.Closing;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.Problem;
import convoy.ops.dashboard.AccessControl;
import convoy.ops.service.Monitor;
import convoy.ops.service.Services;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Keeps a process's services running until a signal comes, then drains them, stops them and exits with 0. */
final class Foreground implements AutoCloseable {
    private static final String LOG_LEVEL = "org.slf4j.simpleLogger.log.convoy";
    private static final Problem STARTING = Problem.stopping("the service is starting", "if this lasts, read its log");

    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
    private final PrometheusMeterRegistry meters;
    private volatile boolean started;

    Foreground() {
        System.setProperty(LOG_LEVEL, System.getProperty(LOG_LEVEL, "info"));
        meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    }

    <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    Services services(Endpoint kafka, Endpoint zooKeeper) {
        return own(new Services(kafka, zooKeeper, meters));
    }

    /** Serves the monitoring endpoints and, given who may see it, the dashboard. */
    void serve(Services services, InetSocketAddress address, @Nullable AccessControl dashboard) {
        Monitor monitor = own(new Monitor(address, meters, () -> started ? services.obstacles() : List.of(STARTING)));
        if (dashboard != null) {
            monitor.serveRest(own(services.dashboard(dashboard)));
        }
    }

    /** Returns only by an exception. */
    int run(Services services, Runnable announce) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                services.drain();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            close();
            Runtime.getRuntime().halt(0);
        }));
        started = true;
        announce.run();
        new CountDownLatch(1).await();
        return 0;
    }

    @Override
    public void close() {
        Closing.all(parts);
    }
}
