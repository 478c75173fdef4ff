package convoy.benchmarks.cluster;

import convoy.common.job.Job;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Many different jobs for one run of Clang: each adds a function of its own, as IR, to the same caller. It uses only
 * what 0.1.0 has, since {@link ReleaseClient} needs it too.
 */
final class CheapJobs {
    static final String CALLER = """
            unsigned mix(unsigned);
            volatile unsigned seed = 5;
            int main(void) { return mix(seed) & 15; }
            """;

    private static final String CALLEE = """
            define i32 @mix(i32 %%x) noinline {
              %%y = xor i32 %%x, %d
              ret i32 %%y
            }
            """;

    private CheapJobs() {}

    /** {@code caller} was prepared from {@link #CALLER}. */
    static Job numbered(Job caller, int number) {
        Job.Module callee = new Job.Module("mix.ll", CALLEE.formatted(number).getBytes(StandardCharsets.UTF_8));
        return new Job(
                List.of(caller.modules().get(0), callee), caller.machine(), caller.linkOptions(), caller.codeOptions());
    }
}
