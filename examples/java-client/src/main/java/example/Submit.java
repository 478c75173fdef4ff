package example;

import convoy.common.cluster.message.JobId;
import convoy.ops.client.ConvoyClient;
import convoy.ops.client.Jobs;
import convoy.ops.client.Submission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Has a cluster make a program of objects. The arguments are HOST:PORT P.tpef M.adf FILE.o... */
public class Submit {
    public static void main(String[] arguments) throws Exception {
        Path[] objects = Arrays.stream(arguments).skip(3).map(Path::of).toArray(Path[]::new);
        try (ConvoyClient client = ConvoyClient.connect(arguments[0])) {
            JobId id = client.submit(Jobs.ofObjects(Path.of(arguments[2]), objects), Submission.named("example"));
            Files.write(Path.of(arguments[1]), client.await(id).program());
        }
    }
}
