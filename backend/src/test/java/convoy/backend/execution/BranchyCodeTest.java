package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What makes code with branches and pointers faster, and must leave its meaning alone. */
class BranchyCodeTest {
    private static final int DELAY_SLOTS = Build.example("wide").controlUnit().delaySlots();

    @TempDir
    Path directory;

    private Build build(String source, String... options) throws Exception {
        Path file = Files.writeString(directory.resolve("m.c"), "#include <stdio.h>\n" + source);
        return Build.of(Build.example("wide"), OperationSet.BASE, file, options).hasty();
    }

    /** The cycles of the function {@code work} with a pass, over those without it. */
    private double ratioWith(String pass, String source, String expected) throws Exception {
        Build with = build(source);
        Build without = build(source, "--disable-pass", pass);
        assertThat(with.output()).isEqualTo(expected);
        assertThat(without.output()).isEqualTo(expected);
        return (double) with.cyclesIn("work") / without.cyclesIn("work");
    }

    @Test
    void aStaticVariableStaysInARegisterAcrossStoresOfBytes() throws Exception {
        String source = """
                static unsigned state = 1;
                char text[200], *volatile where = text;
                __attribute__((noinline)) void work(int n) {
                    char *to = where;
                    for (int i = 0; i < n; i++) {
                        state = state * 5 + 1;
                        *to = state;
                        to = text + (i & 64 ? to - text : 0) + (to != text) + (where - text);
                        if (state & 8) to = where;
                    }
                }
                int main(void) { work(where[1] + 60); printf("%u", state & 255); }
                """;
        int state = 1;
        for (int i = 0; i < 60; i++) {
            state = state * 5 + 1;
        }

        assertThat(ratioWith("find-unescaped", source, "" + (state & 255))).isLessThan(0.95);
    }

    @Test
    void aVariableWhoseAddressIsKeptIsReadAgain() throws Exception {
        String source = """
                static int count, other;
                int *volatile kept;
                __attribute__((noinline)) void work(int n) {
                    for (int i = 0; i < n; i++) { count += 2; other += count; *kept += 1; }
                }
                int main(void) { kept = &count; work(*kept + 10); printf("%d %d", count, other); }
                """;

        assertThat(build(source).output()).isEqualTo("30 155");
    }

    @Test
    void theStatesOfAScannerJumpToEachOther() throws Exception {
        String source = """
                const char *volatile text = "abcdabcdxabcabcdababcdabcdabcdxxabcdabcd";
                int seen[4];
                __attribute__((noinline)) int work(const char *p) {
                    int state = 0, found = 0;
                    for (; *p; p++) {
                        switch (state) {
                        case 0: seen[0]++; state = *p == 'a' ? 4 : 0; break;
                        case 4: seen[1] += 2; state = *p == 'b' ? 2 : 0; break;
                        case 2: seen[2] ^= 3; state = *p == 'c' ? 3 : 0; break;
                        case 3: found += *p == 'd'; state = 0; break;
                        }
                    }
                    return found;
                }
                int main(void) { printf("%d", work(text)); }
                """;

        assertThat(ratioWith("thread-state-machines", source, "6")).isLessThan(0.95);
    }

    @Test
    void aSearchFindsEachPlaceAndNone() throws Exception {
        String source = """
                short table[45];
                __attribute__((noinline)) int work(int key) {
                    for (int i = 44; i >= 0; i--) if (table[i] == key) return i;
                    return -1;
                }
                int main(void) {
                    for (int i = 0; i < 45; i++) table[i] = 3 * i;
                    for (int i = -1; i < 45; i++) printf("%d ", work(3 * i));
                }
                """;
        String expected = IntStream.range(-1, 45).mapToObj(i -> i + " ").collect(Collectors.joining());

        assertThat(ratioWith("unroll-searches", source, expected)).isLessThan(0.8);
    }

    @Test
    void loadsBehindAnUntakenBranchFillItsDelaySlots() throws Exception {
        Build build = build("""
                volatile int a = 1, b = 2, c = 3, d = 4;
                __attribute__((noinline)) int work(void) {
                    if (__builtin_expect(a, 1)) { int x = b, y = c, z = d; return x + y + z + a + b + c + d; }
                    return puts("none");
                }
                int main(void) { printf("%d", work()); }
                """);

        assertThat(build.output()).isEqualTo("19");
        assertThat(cyclesThatStart(build, "ldw"))
                .contains(cyclesThatStart(build, "jump").get(0) + DELAY_SLOTS);
    }

    @Test
    void aFieldIsReadEarlyOnceAnotherHasBeen() throws Exception {
        String source = """
                struct node { struct node *next; short key; } last = {0, 5}, first = {&last, 3}, *volatile list = &first;
                __attribute__((noinline)) void *work(struct node *n, struct node *other) {
                    if (__builtin_expect(n->key * n->key == 25, 0)) return puts("five"), n;
                    return WHICH->next->next;
                }
                int main(void) { printf("%d", work(list, list) == 0 && work(list->next, (void *)1) == &last); }
                """;
        Build same = build(source.replace("WHICH", "n"));
        assertThat(same.output()).isEqualTo("five\n1");
        assertThat(cyclesThatStart(same, "ldw").get(0))
                .isLessThan(cyclesThatStart(same, "mul").get(0));

        // The second call's other pointer is not aligned, so an early load through it would be a runtime error.
        Build other = build(source.replace("WHICH", "other"));
        assertThat(other.output()).isEqualTo("five\n1");
        assertThat(cyclesThatStart(other, "ldw").get(0))
                .isGreaterThan(cyclesThatStart(other, "mul").get(0));
    }

    @Test
    void aStoreToOneFieldDoesNotDelayALoadOfAnother() throws Exception {
        Build build = build("""
                struct pair { int a, b; } one = {3, 4}, *volatile p = &one;
                __attribute__((noinline, used)) int work(struct pair *x, struct pair *y, int k) { x->a = k * k * k; return y->b; }
                int main(void) { printf("%d ", work(p, p, p->a)); printf("%d", p->a); }
                """);

        assertThat(build.output()).isEqualTo("4 27");
        assertThat(cyclesThatStart(build, "ldw").get(0))
                .isLessThan(cyclesThatStart(build, "stw").get(0));
    }

    @Test
    void jumpsOnDifferentValuesOfOneVariableOverlap() throws Exception {
        Build build = build("""
                __attribute__((noinline)) void work(int c) {
                    switch (c) {
                    case 10: puts("ten"); break;
                    case 500: printf("many "); break;
                    case 9000: puts("too many"); break;
                    default: putchar('.');
                    }
                }
                int main(void) { for (volatile int c = 0; c <= 500; c = c ? c + 490 : 10) work(c); }
                """);

        assertThat(build.output()).isEqualTo(".ten\nmany ");
        List<Integer> jumps = cyclesThatStart(build, "jump");
        assertThat(jumps.get(1) - jumps.get(0)).isLessThanOrEqualTo(DELAY_SLOTS);
    }

    /** The positions of the instructions of {@code work} that start an operation. */
    private static List<Integer> cyclesThatStart(Build build, String operation) throws InterruptedException {
        List<Instruction> code = build.procedure("work");
        return IntStream.range(0, code.size())
                .filter(at -> code.get(at).moves().stream()
                        .anyMatch(move -> move.destination() instanceof Terminal.UnitPort port
                                && operation.equals(port.operation())))
                .boxed()
                .toList();
    }
}
