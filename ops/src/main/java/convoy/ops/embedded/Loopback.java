package convoy.ops.embedded;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;

/** Ports on the address that only this host can reach. */
public final class Loopback {
    public static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();

    private Loopback() {}

    public static String address(int port) {
        return (HOST.contains(":") ? "[" + HOST + "]" : HOST) + ":" + port;
    }

    public static InetSocketAddress socket(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Distinct ports that are free at this moment. */
    public static List<Integer> freePorts(int count) {
        if (count == 0) {
            return List.of();
        }
        try (ServerSocket held = listen(0)) {
            return Stream.concat(Stream.of(held.getLocalPort()), freePorts(count - 1).stream())
                    .toList();
        } catch (IOException e) {
            throw new ConvoyException("cannot find a free port: " + e.getMessage(), e);
        }
    }

    /** Kafka would report a taken port only after seconds, and halt the process. */
    public static void requireFree(int port) {
        try {
            listen(port).close();
        } catch (IOException e) {
            throw new ConvoyException("cannot listen on " + address(port) + ": " + e.getMessage(), e);
        }
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, socket(port).getAddress());
    }
}
