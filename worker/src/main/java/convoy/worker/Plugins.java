package convoy.worker;

import com.github.benmanes.caffeine.cache.Caffeine;
import convoy.backend.Plugin;
import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.job.MachineFiles;
import convoy.common.job.StepOutput;
import convoy.common.store.Cache;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds each machine's backend plugin once, keeps the recent ones in memory and the rest in the cache. */
final class Plugins {
    private static final int MAX_IN_MEMORY = 32;

    private final Cache cache;

    /** Callers do its upkeep, so that a short compile starts no thread for it. */
    private final Map<ContentKey, Plugin> recent = Caffeine.newBuilder()
            .maximumSize(MAX_IN_MEMORY)
            .executor(Runnable::run)
            .<ContentKey, Plugin>build()
            .asMap();

    Plugins(Cache cache) {
        this.cache = cache;
    }

    /** Throws, listing the reasons, if C cannot be compiled for the machine. */
    Plugin get(MachineFiles files) {
        ContentKey key =
                ContentKey.derivedFrom(files.key(), "plugin", BuildId.current().hex());
        return recent.computeIfAbsent(key, unused -> load(key, files));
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
