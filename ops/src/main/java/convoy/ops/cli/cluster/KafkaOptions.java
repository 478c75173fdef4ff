package convoy.ops.cli.cluster;

import convoy.common.ConvoyException;
import convoy.common.cluster.Endpoint;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** How to reach a cluster, apart from its address. */
public final class KafkaOptions {
    @Option(names = "--kafka-config", paramLabel = "FILE", description = "Kafka client properties, for TLS and SASL.")
    private @Nullable Path settings;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "The prefix of the cluster's topics (default: convoy).")
    private String namespace = Endpoint.DEFAULT_NAMESPACE;

    Endpoint kafka(String servers, CommandSpec command) {
        return endpoint(servers, settings, command);
    }

    Endpoint endpoint(String servers, @Nullable Path file, CommandSpec command) {
        Endpoint endpoint;
        try {
            endpoint = Endpoint.of(servers).withNamespace(namespace);
        } catch (ConvoyException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        return file == null ? endpoint : endpoint.withSettingsFrom(file);
    }
}
