package convoy.explore.measure;

import convoy.common.ContentKey;
import convoy.common.host.InputCollector;
import convoy.common.host.ProgramInput;
import convoy.common.job.JobCodec;
import convoy.common.job.StepOutput;
import convoy.common.store.Cache;
import java.util.List;
import java.util.Optional;

/**
 * Remembers outcomes by job and input. Which files a program reads shows only when it runs, so this takes two steps, as
 * ccache does for headers: the job leads to the files of its last run, and their present content to the outcome.
 */
final class OutcomeCache {
    private final Cache cache;

    OutcomeCache(Cache cache) {
        this.cache = cache;
    }

    Optional<StepOutput> find(ContentKey job, InputCollector input) {
        ProgramInput.Index index = cache.get(indexKey(job, input.pack()))
                .map(bytes -> JobCodec.decode(bytes, ProgramInput.Index.class))
                .orElse(ProgramInput.Index.EMPTY);
        Optional<StepOutput> stored = input.repack(index).flatMap(now -> StepOutput.find(cache, key("run", job, now)));
        if (stored.isPresent()) {
            // Other machines will need the same files.
            input.adopt(index);
        }
        return stored;
    }

    /** The input holds at least what the run used. */
    void store(ContentKey job, ProgramInput input, StepOutput outcome) {
        if (!input.lookups().isEmpty()) {
            cache.put(indexKey(job, input), JobCodec.encode(input.index()));
        }
        outcome.store(cache, key("run", job, input));
    }

    private static ContentKey indexKey(ContentKey job, ProgramInput input) {
        return key("files", job, new ProgramInput(input.arguments(), input.standardInput(), List.of(), List.of()));
    }

    private static ContentKey key(String kind, ContentKey job, ProgramInput input) {
        return ContentKey.ofText(
                kind, job.hex(), ContentKey.of(JobCodec.encode(input)).hex());
    }
}
