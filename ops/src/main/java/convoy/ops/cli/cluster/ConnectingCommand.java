package convoy.ops.cli.cluster;

import convoy.common.ConvoyException;
import convoy.common.cluster.Endpoint;
import convoy.common.cluster.message.JobId;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a cluster which is already there. */
abstract class ConnectingCommand extends BaseCommand {
    @Option(
            names = "--cluster",
            required = true,
            paramLabel = "HOST:PORT",
            description = "A Kafka broker, or several with commas between them.")
    private String servers = "";

    @Mixin
    final KafkaOptions kafkaOptions = new KafkaOptions();

    Endpoint kafka() {
        return kafkaOptions.kafka(servers, command());
    }

    JobId jobId(String text) {
        try {
            return JobId.parse(text);
        } catch (ConvoyException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }

    /** Text from servers and other users must not reach the terminal as control sequences. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
