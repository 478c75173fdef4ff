package convoy.cluster.zookeeper;

import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.codec.CodecException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.cache.ChildData;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A live list of the registered workers. While ZooKeeper is away it keeps what it last saw. */
public final class Roster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

    private final CuratorCache cache;
    private final Map<String, WorkerInfo> entries = new ConcurrentHashMap<>();

    Roster(CuratorFramework client, String path) throws InterruptedException {
        CountDownLatch loaded = new CountDownLatch(1);
        cache = CuratorCache.build(client, path);
        cache.listenable()
                .addListener(CuratorCacheListener.builder()
                        .forCreatesAndChanges((before, node) -> {
                            if (!node.getPath().equals(path)) {
                                learn(node);
                            }
                        })
                        .forDeletes(node -> entries.remove(node.getPath()))
                        .forInitialized(loaded::countDown)
                        .build());
        cache.start();
        if (!loaded.await(10, TimeUnit.SECONDS)) {
            LOG.warn("ZooKeeper has not listed {} yet", path);
        }
    }

    private void learn(ChildData node) {
        try {
            entries.put(
                    node.getPath(),
                    Messages.decode(Objects.requireNonNullElse(node.getData(), new byte[0]), WorkerInfo.class));
        } catch (CodecException e) {
            LOG.warn("skipped {}: {}", node.getPath(), e.getMessage());
        }
    }

    public List<WorkerInfo> workers() {
        return List.copyOf(entries.values());
    }

    @Override
    public void close() {
        cache.close();
    }
}
