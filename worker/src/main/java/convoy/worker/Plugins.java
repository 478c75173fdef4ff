package convoy.worker;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.job.MachineFiles;
import convoy.common.job.StepOutput;
import convoy.common.store.Cache;
import convoy.worker.backend.Plugin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/** Builds each machine's backend plugin once, keeps the recent ones in memory and the rest in the cache. */
final class Plugins {
    private static final int MAX_IN_MEMORY = 16;

    private final Cache cache;
    private final Map<ContentKey, FutureTask<Plugin>> recent = new LinkedHashMap<>(MAX_IN_MEMORY, 1, true);

    Plugins(Cache cache) {
        this.cache = cache;
    }

    /** Throws, listing the reasons, if C cannot be compiled for the machine. */
    Plugin get(MachineFiles files) throws InterruptedException {
        ContentKey key =
                ContentKey.ofText("plugin", BuildId.current().hex(), files.key().hex());
        FutureTask<Plugin> plugin;
        synchronized (recent) {
            plugin = recent.computeIfAbsent(key, absent -> new FutureTask<>(() -> load(key, files)));
            if (recent.size() > MAX_IN_MEMORY) {
                recent.remove(recent.keySet().iterator().next());
            }
        }
        // The first caller builds it; for the others this does nothing.
        plugin.run();
        try {
            return Threads.await(plugin);
        } catch (RuntimeException | Error e) {
            synchronized (recent) {
                recent.remove(key, plugin);
            }
            throw e;
        }
    }

    private Plugin load(ContentKey key, MachineFiles files) {
        Optional<StepOutput> stored = StepOutput.find(cache, key);
        if (stored.isPresent()) {
            return Plugin.decode(stored.get().content());
        }
        try {
            Plugin plugin = Plugin.build(files.machine(), files.operations());
            new StepOutput(plugin.encode(), List.of()).store(cache, key);
            return plugin;
        } catch (ConvoyException e) {
            throw new ConvoyException(files.name() + ": " + e.getMessage(), e);
        }
    }
}
