package convoy.backend.execution;

import static convoy.backend.execution.CustomOperationsTest.OPERATIONS;
import static convoy.backend.execution.Sketch.EVERY_BUS;
import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.program.Notation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations that act on the world run as often as the source says, and in its order. */
class OperationEffectsTest {
    private static final String[] VALUES = {"0", "1", "a", "a * a", "i", "given[i & 3]", "x", "x >> 3"};

    @TempDir
    Path directory;

    private static Machine machine(int delaySlots) {
        return Sketch.with(sketch -> {
            sketch.delaySlots = delaySlots;
            sketch.additions = builder -> {
                builder.define(OPERATIONS);
                builder.unit("world", null, pipelined(2, "emit sense leds neg"), EVERY_BUS);
                builder.unit("board", null, pipelined(1, "read_switch_state read_button_state_all"), EVERY_BUS);
                builder.unit("avalon", null, pipelined(2, "avalon_ldw avalon_stw"), EVERY_BUS);
                for (String unit : new String[] {"cursors", "other_cursors"}) {
                    builder.unit(
                            unit, "data", pipelined(2, "ild_init ist_init ild8 ild32 ist8 ildu32_ist32"), EVERY_BUS);
                }
            };
        });
    }

    private Build program(String body) throws IOException {
        return Build.ofText(machine(2), OPERATIONS, directory, """
                #define VOLATILE(text, in) ({ unsigned r; asm volatile(text : "=r"(r) : "r"(in)); r; })
                volatile int v = 3;
                int main(void) { int a = v, x, y; %s; DONE(); }""".formatted(body));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _TCE_LEDS(a * a); _TCE_LEDS(2); _TCE_LEDS(1); _TCE_LEDS(2)                      | leds              | 4
            v = VOLATILE("SENSE", 0) != VOLATILE("SENSE", 0); VOLATILE("SENSE", 0)          | sense             | 3
            v = VOLATILE("NEG", a) + VOLATILE("NEG", a); VOLATILE("NEG", a)                 | neg               | 3
            _TCE_SENSE(0, x); _TCE_SENSE(0, y); v = x + y; _TCE_SENSE(1, x)                 | sense             | 1
            _TCE_READ_SWITCH_STATE(0, x); _TCE_READ_SWITCH_STATE(0, y); CHECK(x + y == 2)   | read_switch_state | 2
            _TCE_READ_BUTTON_STATE_ALL(0, x); CHECK(x == -1)                                | read_button_state_all | 1
            _TCE_AVALON_STW(8, a); _TCE_AVALON_LDW(8, x); _TCE_AVALON_LDW(8, y); CHECK(!x)  | avalon_ldw        | 2
            """)
    void onlyPureOperationsAreSharedAndDropped(String body, String operation, int triggers) throws Exception {
        Build build = program(body);

        build.passesItsChecks();
        assertThat(build.moves())
                .filteredOn(move -> Notation.of(move.destination()).endsWith("." + operation))
                .hasSize(triggers);
    }

    @Test
    void implicitAddressesAdvanceByTheirStridesInOneUnit() throws Exception {
        program("""
                int from[4] = {1, -2, 3, a}, to[4] = {0};
                _TCE_ILD_INIT(from + 3, -4); _TCE_IST_INIT(to, 4);
                _TCE_ILD32(0, x);
                for (int i = 0; i < a; i++) _TCE_ILDU32_IST32(x + i, x);
                _TCE_IST8(0x1ff);
                CHECK(x == 1 && to[0] == 3 && to[1] == 4 && to[2] == 0 && to[3] == 255);
                _TCE_ILD_INIT(to + 3, 1); _TCE_ILD8(0, x); _TCE_ILD8(0, y);
                CHECK(x == -1 && y == 0)""").passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NEG", ""})
    void aStatementThatClobbersMemoryStaysBetweenTheAccesses(String text) throws Exception {
        Build build = program("""
                static char before; static short after;
                asm volatile("" :: "r"(&before), "r"(&after));
                before = a * a * a;
                asm("%s" : "=r"(x) : "0"(1) : "memory");
                after = 1; v = x""".formatted(text));

        assertThat(build.moves())
                .map(move -> Notation.of(move.destination()))
                .containsSubsequence("lsu.in1t.st8", "lsu.in1t.st16");
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("convoy.seeds", 6));
    }

    /** The same statements run on the unit and on a model of it in C. */
    @ParameterizedTest
    @MethodSource("seeds")
    void theOrderHoldsInLoopsAndBranches(int seed) throws Exception {
        Random random = new Random(seed);
        String body = statements(random, 2) + statements(random, 2);
        String text = """
                unsigned given[] = {5, 2, 7, 12}, hash;
                volatile unsigned v = 9;
                #define BODY { unsigned a = v, x = 0, i = 0; %s return SENSE(x); }
                #define EMIT(in) _TCE_EMIT(in)
                #define SENSE(in) ({ unsigned r; asm volatile("SENSE" : "=r"(r) : "r"(in)); r; })
                __attribute__((noinline)) unsigned real(void) BODY
                #undef EMIT
                #undef SENSE
                #define EMIT(in) (hash = hash * 31 + (in) + 1)
                #define SENSE EMIT
                __attribute__((noinline, optnone)) unsigned model(void) BODY
                int main(void) { CHECK(real() == model()); DONE(); }""".formatted(body);

        Build.ofText(machine(seed % 4), OPERATIONS, directory, text, "-w", seed % 3 == 2 ? "-Os" : "-O3")
                .passesItsChecks();
    }

    private static String statements(Random random, int depth) {
        StringBuilder text = new StringBuilder();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            String value = VALUES[random.nextInt(VALUES.length)];
            text.append(
                    switch (random.nextInt(depth == 0 ? 4 : 9)) {
                        case 0 -> "EMIT(%s);".formatted(value);
                        case 1 -> "SENSE(%s);".formatted(value);
                        case 2 -> "x += SENSE(%s);".formatted(value);
                        case 3 -> "if (x & 2) EMIT(%s);".formatted(value);
                        case 4 ->
                            "if (%s & 1) { %s } else { %s }"
                                    .formatted(value, statements(random, depth - 1), statements(random, depth - 1));
                        case 5 ->
                            "for (int n = 0; n < 9 && SENSE(%s) & 6; n++) { %s }"
                                    .formatted(value, statements(random, 0));
                        default ->
                            "for (unsigned i = 0; i < %s; i++) { %s }"
                                    .formatted(
                                            new String[] {"3", "a", "40"}[random.nextInt(3)],
                                            statements(random, depth - 1));
                    });
        }
        return text.toString();
    }
}
