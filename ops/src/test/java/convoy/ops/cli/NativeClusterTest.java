package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.BuildId;
import convoy.common.store.DiskCache;
import convoy.coordinator.Coordinator;
import convoy.coordinator.service.CoordinatorSettings;
import convoy.ops.embedded.EmbeddedServers;
import convoy.ops.service.Services;
import convoy.worker.Worker;
import convoy.worker.service.WorkerSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class NativeClusterTest {
    @TempDir
    Path directory;

    @Test
    void aClusterGivesTheLocalBytesAndMessagesButReadsNoFile() throws Exception {
        Path source = Files.writeString(directory.resolve("w.c"), """
                void slow(void) __attribute__((warning("too slow")));
                static int twice(int x) { return 2 * x; }
                int f(int n) { slow(); return twice(n); }
                int g(int n) { return n + 1; }""");
        List<Object> job = List.of(
                "--target",
                "aarch64",
                "--cache-dir",
                Invocation.CACHE,
                "--partitions",
                2,
                "-g",
                "-Rpass=inline",
                source);
        Path local = directory.resolve("local.o");
        Path remote = directory.resolve("remote.o");
        String messages = Invocation.of("cc", job, "-o", local).succeeded().errors();
        assertThat(messages)
                .containsPattern("w.c:3:16: warning: .*too slow")
                .containsPattern("w.c:3:31: remark: 'twice");

        try (EmbeddedServers servers = EmbeddedServers.startTemporary();
                Services services = new Services(servers.kafka(), servers.zooKeeper(), new SimpleMeterRegistry())) {
            String build = BuildId.current().hex();
            services.addCoordinator(new Coordinator()::run, CoordinatorSettings.of(build));
            services.addWorker(
                    new DiskCache(directory.resolve("worker")),
                    cache -> new Worker(cache)::run,
                    WorkerSettings.of(build, 1));
            List<Object> at = List.of("--cluster", servers.kafka().servers());

            assertThat(Invocation.of("cc", at, job, "-o", remote)
                            .succeeded()
                            .errors()
                            .lines())
                    .containsExactlyInAnyOrderElementsOf(messages.lines().toList());
            assertThat(remote).hasSameBinaryContentAs(local);

            String id = Invocation.of("submit", at, job).succeeded().output().strip();
            Invocation cached = Invocation.of("wait", at, id, "-o", directory.resolve("parts") + "/")
                    .succeeded();
            assertThat(cached.errors().lines())
                    .containsExactlyInAnyOrderElementsOf(messages.lines().toList());
            assertThat(NativeBuilds.filesIn(directory.resolve("parts"))).hasSize(2);

            Files.writeString(source, "void f(void) { __asm__(\".include \\\"w.c\\\"\"); }");
            assertThat(Invocation.of("cc", at, job, "-o", remote).errors())
                    .contains("assembly in function f uses .include, which a cluster refuses");
        }
    }
}
