package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.child.TaskStep;
import convoy.cluster.kafka.Appender;
import convoy.cluster.kafka.CacheIndex;
import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.SharedCache;
import convoy.cluster.kafka.Topic;
import convoy.common.ContentKey;
import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.CacheEntry;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Parcel;
import convoy.common.job.JobCodec;
import convoy.common.job.TaskResult;
import convoy.common.store.BlobRef;
import convoy.common.store.Cache;
import convoy.ops.service.Services;
import convoy.ops.testing.SimpleSteps;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedCacheTest extends ClusterFixture {
    @Test
    void equalTasksRunOnceAndAFreshWorkerCompilesNothing() throws InterruptedException {
        coordinator();
        Services first = worker(4);
        JobId one = submit("hold", "a");
        JobId two = submit("hold", "b");
        eventually(() -> compiled.containsAll(List.of("hold", "a", "b")));
        release.countDown();
        assertThat(programOf(one) + programOf(two)).isEqualTo("HOLDAHOLDB");
        first.close();

        worker(1);
        assertThat(client.await(submit("b", "hold", "a")).statistics().cached()).isEqualTo(3);
        assertThat(compiled).containsExactlyInAnyOrder("hold", "a", "b");
    }

    @Test
    void aPluginThatOneWorkerBuiltServesTheNext() throws InterruptedException {
        AtomicInteger builds = new AtomicInteger();
        ContentKey plugin =
                ContentKey.derivedFrom(ContentKey.of(SimpleSteps.job().machine().adf()), "plugin");
        Function<Cache, TaskStep> steps = cache -> (task, blobs) -> {
            if (cache.get(plugin).isEmpty()) {
                builds.incrementAndGet();
                cache.put(plugin, SimpleSteps.bytes("tables"));
            }
            return compile(task, blobs);
        };
        coordinator();
        for (String module : List.of("a", "b")) {
            Services worker = worker(POOL, 1, steps);
            programOf(submit(module));
            worker.close();
        }
        assertThat(builds).hasValue(1);
    }

    @Test
    void aTaskNamesTheLatestIntermediatesOfItsOwnInputAndNoOthers() throws InterruptedException {
        List<ContentKey> own = IntStream.range(0, 10)
                .mapToObj(i -> ContentKey.derivedFrom(keyOf("a"), "optimized", "for machine " + i))
                .toList();
        Stream.concat(own.stream(), Stream.of(own.get(5), ContentKey.derivedFrom(keyOf("b"), "optimized")))
                .forEach(key -> SharedCache.put(kafka, SharedCache.Section.INTERMEDIATES, key, new byte[1], kafka));
        eventually(() -> kafka.end(kafka.log(Topic.CACHE_INDEX, 1)) == 12);
        coordinator();
        worker(1);
        programOf(submit("a"));
        assertThat(Messages.decode(entries(kafka.tasksOf(POOL)).get(0).value(), Assignment.class)
                        .intermediates())
                .extracting(CacheEntry::key)
                .containsExactlyInAnyOrderElementsOf(own.subList(2, 10));
    }

    @Test
    void whatADyingWorkerLeftHalfWrittenIsNeverServed() throws InterruptedException {
        Log blobs = kafka.log(Topic.CACHE_BLOBS, 0);
        byte[] whole = SimpleSteps.bytes("a whole object");
        long empty = Appender.await(kafka.append(blobs, "", new byte[0]));
        long cut = Appender.await(kafka.append(blobs, "", Arrays.copyOf(whole, 5)));
        byte[] hollow = Messages.encode(new Parcel(
                JobCodec.encode(new TaskResult(
                        keyOf("hollow"), new BlobRef(ContentKey.of(whole), whole.length, ""), List.of(), false, 0)),
                List.of()));
        index("empty", new BlobRef(ContentKey.of(whole), whole.length, "cache-blobs:0:" + empty));
        index("cut", new BlobRef(ContentKey.of(whole), whole.length, "cache-blobs:0:" + cut));
        index("hollow", kafka.blobs().putInCache(hollow, kafka));
        index("nothing", kafka.blobs().putInCache(new byte[0], kafka));

        coordinator();
        worker(2);
        assertThat(programOf(submit("empty", "cut", "hollow", "nothing"))).isEqualTo("EMPTYCUTHOLLOWNOTHING");
        assertThat(client.await(submit("empty", "cut", "hollow", "nothing"))
                        .statistics()
                        .cached())
                .isEqualTo(4);
    }

    @Test
    void anEvictedObjectIsRebuilt() throws InterruptedException {
        coordinator();
        worker(1);
        programOf(submit("one"));
        Log blobs = kafka.log(Topic.CACHE_BLOBS, 0);
        kafka.trim(blobs, kafka.end(blobs));
        assertThat(programOf(submit("one"))).isEqualTo("ONE");
        assertThat(compiled).containsExactly("one", "one");
    }

    @Test
    void aHitSavesAnOldEntryFromEviction() throws InterruptedException {
        for (int i = 0; i < 10; i++) {
            SharedCache.put(kafka, SharedCache.Section.OBJECTS, keyOf("" + i), SimpleSteps.bytes("value " + i), kafka);
        }
        Log blobs = kafka.log(Topic.CACHE_BLOBS, 0);
        kafka.trim(blobs, 1);
        eventually(() -> kafka.end(kafka.log(Topic.CACHE_INDEX, 0)) == 10);
        CacheIndex cache = own(new CacheIndex(kafka));
        cache.catchUp();
        assertThat(cache.object(keyOf("1"), kafka)).isPresent();
        assertThat(cache.object(keyOf("9"), kafka)).isPresent();
        kafka.trim(blobs, 10);
        assertThat(cache.object(keyOf("1"), kafka)).map(SimpleSteps::text).contains("value 1");
        assertThat(cache.object(keyOf("9"), kafka)).isEmpty();
    }

    private void index(String module, BlobRef blob) {
        Appender.await(
                kafka.append(kafka.log(Topic.CACHE_INDEX, 0), keyOf(module).hex(), Messages.encode(blob)));
    }

    private static ContentKey keyOf(String module) {
        return ContentKey.of(SimpleSteps.bytes(module));
    }
}
