package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in {@code examples/facts}, with and without what they tell the optimizer. */
class FactsTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("convoy.root"), "examples/facts");

    @TempDir
    Path directory;

    private static Build build(Path source, String... options) {
        return Build.of(Build.example("wide"), EXAMPLES.resolve(source).toString(), options);
    }

    private static long cycles(Build build) throws InterruptedException {
        Build.Run run = build.run(1_000_000);
        assertThat(run.fault()).isEmpty();
        assertThat(run.output()).isEqualTo("right\n");
        return run.cycles();
    }

    @Test
    void boundsChecksThatFollowFromEarlierComparisonsGo() throws Exception {
        assertThat(build(Path.of("bounds.c")).procedures()).doesNotContain("abort");
        assertThat(build(Path.of("bounds.c"), "-DUNKNOWN").procedures()).contains("abort");
        // The checks cost little, and versioning changes the two loops by more than that.
        String rolled = "--disable-pass=version-loops";
        assertThat(cycles(build(Path.of("bounds.c"), rolled)))
                .isLessThan(cycles(build(Path.of("bounds.c"), rolled, "-DUNKNOWN")));
    }

    @Test
    void theIterationsOfAParallelLoopOverlap() throws Exception {
        assertThat(cycles(build(Path.of("parallel.c")))).isLessThan(cycles(build(Path.of("parallel.c"), "-DUNKNOWN")));
    }

    @Test
    void soDoTheCopiesOfAnUnrolledOne() throws Exception {
        Path source = Files.writeString(
                directory.resolve("fixed.c"),
                Files.readString(EXAMPLES.resolve("parallel.c")).replace("i < count", "i < COUNT"));
        assertThat(cycles(build(source))).isLessThan(cycles(build(source, "-DUNKNOWN")));
    }

    @Test
    void aLoopAroundAParallelOneKeepsItsOrder() throws Exception {
        Path source = Files.writeString(directory.resolve("nested.c"), """
                #include <stdio.h>
                static int cells[2];
                static unsigned char order[200];
                static volatile int rounds = 99;
                int main(void) {
                    int count = rounds;
                    for (int i = 0; i < 2 * count; i++) order[i] = (i ^ i >> 1) & 1;
                    for (int round = 0; round < count; round++) {
                #pragma clang loop vectorize(assume_safety)
                        for (int i = 0; i < 2; i++) cells[order[2 * round + i]] = cells[order[2 * round + i]] + 1;
                    }
                    printf("%d %d", cells[0], cells[1]);
                }""");
        assertThat(build(source).output()).isEqualTo("99 99");
    }

    @Test
    void workItemsOverlap() throws Exception {
        Path tagged = EXAMPLES.resolve("work-items.ll");
        Path plain = Files.writeString(
                directory.resolve("plain.ll"), Files.readString(tagged).replaceAll(", !wi !\\d", ""));
        assertThat(cycles(build(Path.of("work-items.c"), tagged.toString())))
                .isLessThan(cycles(build(Path.of("work-items.c"), plain.toString())));
    }

    /** Once inlined, one call's second item and the next call's first have the same tags, but the same cell. */
    @Test
    void workItemsOfTwoCallsKeepTheirOrder() throws Exception {
        Path inlined = Files.writeString(
                directory.resolve("inlined.ll"),
                Files.readString(EXAMPLES.resolve("work-items.ll")).replace("noinline", "alwaysinline"));
        Path source = Files.writeString(directory.resolve("twice.c"), """
                #include <stdio.h>
                void work_group(int *cells, const int *order);
                int cells[4], order[8];
                static volatile int shuffle = 3, rounds = 5;
                int main(void) {
                    for (int i = 0; i < 4; i++) order[i] = i ^ shuffle, order[4 + i] = i ^ shuffle ^ 3;
                    for (int round = rounds; round > 0; round--) work_group(cells, order), work_group(cells, order + 4);
                    printf("%d %d %d %d", cells[0], cells[1], cells[2], cells[3]);
                }""");
        assertThat(build(source, inlined.toString()).output()).isEqualTo("25 25 25 25");
    }
}
