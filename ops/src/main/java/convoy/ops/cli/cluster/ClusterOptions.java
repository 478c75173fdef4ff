package convoy.ops.cli.cluster;

import convoy.ops.cli.console.CommandPart;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code --cluster} option of a command that can also work alone. Parsing it loads nothing of Kafka. */
public final class ClusterOptions extends CommandPart {
    private static final String EMBEDDED = "embedded";

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description = "Compile on this cluster; 'embedded' starts a temporary one.")
    private @Nullable String servers;

    @Mixin
    private final KafkaOptions kafkaOptions = new KafkaOptions();

    @Mixin
    private final QueueOptions queueOptions = new QueueOptions();

    /** A guess, made before the arguments are parsed, of whether they name a cluster that is running already. */
    public static boolean seemsRemote(String[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            boolean apart = arguments[i].equals("--cluster") && i + 1 < arguments.length;
            if (apart || arguments[i].startsWith("--cluster=")) {
                return !arguments[apart ? i + 1 : i].endsWith(EMBEDDED);
            }
        }
        return false;
    }

    /**
     * Returns null if no cluster was named. Connects at once, so that a wrong address is reported before any work; an
     * embedded cluster starts on first use.
     */
    public @Nullable ClusterSession open(Path cacheDirectory, int threads) {
        if (servers == null) {
            return null;
        }
        return EMBEDDED.equals(servers)
                ? ClusterSession.embedded(cacheDirectory, threads, queueOptions)
                : ClusterSession.remote(kafkaOptions.kafka(servers, command()), queueOptions);
    }
}
