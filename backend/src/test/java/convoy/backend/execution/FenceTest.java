package convoy.backend.execution;

import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a host or another core sees of the order of accesses. Each access of a test has a size of its own. */
class FenceTest {
    private static final int LATENCY = 6;
    private static final String VARIABLES =
            "#include <stdatomic.h>\nint input; short result; atomic_char done; volatile char flag;\n";

    /** A slow unit has the 16-bit accesses, so that the others could overtake them. */
    private static final Machine MACHINE = Sketch.edited(
            sketch -> {
                sketch.memory = "ld32 ld8 ldu8 st32 st8";
                sketch.additions = builder ->
                        builder.unit("slow", "data", pipelined(LATENCY, "ld16 ldu16 st16"), Sketch.EVERY_BUS);
            },
            "(<name>st16</name>.*?<pipeline>)",
            "$1<resource name=\"write\"><start-cycle>" + (LATENCY - 1) + "</start-cycle><cycles>1</cycles></resource>");

    @TempDir
    Path directory;

    private List<Instruction> main(String body) throws Exception {
        Path source = Files.writeString(directory.resolve("m.c"), VARIABLES + "int main(void) {" + body + "}");
        return Build.of(MACHINE, source.toString(), "-k", "input,result,done,flag")
                .procedure("main");
    }

    private static int cycleOf(List<Instruction> code, String operations) {
        Predicate<Move> starts = move -> move.destination() instanceof Terminal.UnitPort port
                && String.valueOf(port.operation()).matches(operations);
        return IntStream.range(0, code.size())
                .filter(cycle -> code.get(cycle).moves().stream().anyMatch(starts))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "atomic_thread_fence(memory_order_seq_cst); flag = 1;",
                "__sync_synchronize(); flag = 1;",
                "atomic_store_explicit(&done, 1, memory_order_release);",
                "done = 1;",
                "atomic_fetch_add(&done, 1);"
            })
    void aStoreIsCompleteBeforeWhatReleasesIt(String release) throws Exception {
        List<Instruction> code = main("result = input * input * input; " + release);

        assertThat(cycleOf(code, "st8") - cycleOf(code, "st16")).isGreaterThanOrEqualTo(LATENCY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int seen = atomic_load_explicit(&done, memory_order_acquire);
            int seen = flag; atomic_thread_fence(memory_order_acquire);
            """)
    void aLoadWaitsForWhatAcquiresIt(String acquire) throws Exception {
        List<Instruction> code = main(acquire + " return seen + result * result * result;");

        assertThat(cycleOf(code, "ldu?16") - cycleOf(code, "ldu?8")).isGreaterThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"relaxed", "acquire"})
    void everyAtomicLoadIsMade(String order) throws Exception {
        String load = "atomic_load_explicit(&done, memory_order_" + order + ")";

        List<Instruction> code = main("int first = " + load + "; return first - " + load + ";");

        assertThat(code.stream().flatMap(instruction -> instruction.moves().stream()))
                .filteredOn(move -> move.destination() instanceof Terminal.UnitPort port
                        && String.valueOf(port.operation()).matches("ldu?8"))
                .hasSize(2);
    }
}
