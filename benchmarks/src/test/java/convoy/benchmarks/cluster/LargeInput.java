package convoy.benchmarks.cluster;

import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.ops.client.ConvoyClient;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "large-input", description = "Compiles a job with over 100 MB of bitcode, on services with 1 GB heaps.")
final class LargeInput extends Campaign {
    private static final int FILE_BYTES = 10_000_000;

    @Option(names = "--files", description = "Of 10 MB of text each (default: 10).")
    int files = 10;

    @Override
    void run(Lab lab) throws Exception {
        List<Path> sources =
                new ArrayList<>(List.of(Files.writeString(lab.path("main.c"), "int main(void) { return 0; }")));
        Random random = new Random(1);
        for (int i = 0; i < files; i++) {
            // No machine has room for these tables; the linker drops them. One high byte makes LLVM store all 8 bits.
            StringBuilder text = new StringBuilder("const char table" + i + "[] = \"\\377");
            random.ints(FILE_BYTES, '@', '[').forEach(text::appendCodePoint);
            sources.add(Files.writeString(lab.path("table" + i + ".c"), text.append("\";\n")));
        }
        Workloads workloads = workloads(lab);
        Job job = workloads.prepare(0, sources.toArray(Path[]::new));
        long bytes = job.modules().stream()
                .mapToLong(module -> module.bitcode().length)
                .sum();
        Lab.require(bytes >= (long) files * FILE_BYTES, "the input is smaller than intended");

        Address cluster = lab.servers(1);
        lab.service("coordinator", "coordinator", cluster, "--link-memory", 1024);
        lab.service("worker", "worker", cluster).awaitReady();
        ConvoyClient client = lab.client(cluster);
        long start = System.nanoTime();
        JobResult result = client.await(client.submit(job, SUBMISSION));
        say("%d MB of bitcode went through in %.1f s", bytes / 1_000_000, Lab.secondsSince(start));
        Lab.require(
                Workloads.hashOf(result).equals(workloads.compileHere(job)), "the bytes differ from a local compile's");
    }
}
