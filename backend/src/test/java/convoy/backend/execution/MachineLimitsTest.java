package convoy.backend.execution;

import static convoy.backend.execution.Sketch.EVERY_BUS;
import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.program.Notation;
import convoy.common.testing.MachineBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs keep within what a machine's ports, register file types and flags allow. */
class MachineLimitsTest {
    private static final String RECURSION = """
            __attribute__((noinline)) int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
            volatile int k = 6;
            int main(void) { return f(k) != 8; }
            """;

    /** The two elements share an address when it is cut to 12 bits. */
    private static final String LARGE_ARRAY = """
            volatile int a[2048];
            int main(void) { a[10] = 1; a[1034] = 2; return a[10] != 1; }
            """;

    private static final String LONG_CODE = IntStream.range(0, 200)
            .mapToObj(i -> "x += " + i + ";")
            .collect(Collectors.joining("", "volatile int x; int main(void) { if (!x) {", "} return x != 19900; }"));

    private static final String NARROW_ADDRESS = "(lsu_in1t</connects-to><width>)32";

    @TempDir
    Path directory;

    private Build build(Machine machine, OperationSet operations, String text, String... options) throws IOException {
        return Build.of(machine, operations, Files.writeString(directory.resolve("m.c"), text), options)
                .hasty();
    }

    private String fault(Machine machine, String text, String... options) throws Exception {
        return build(machine, OperationSet.BASE, text, options).fault();
    }

    @Test
    void dataAndStackStayWithinANarrowAddressPort() throws Exception {
        Machine machine = Sketch.edited(NARROW_ADDRESS, "$112");

        assertThat(fault(machine, RECURSION)).isEmpty();
        assertThat(fault(machine, LARGE_ARRAY)).contains("too large", "port lsu.in1t");
        assertThat(fault(machine, RECURSION, "--init-sp=8192")).contains("port lsu.in1t");
        assertThat(fault(machine, RECURSION, "--data-start=8192")).contains("port lsu.in1t");
        assertThat(fault(machine, "int main(void) { return *(volatile int *)8192; }"))
                .contains("port lsu.in1t");
    }

    @Test
    void aUnitThatReachesMoreMemoryIsPreferred() throws Exception {
        Machine machine = Sketch.edited(
                "(<function-unit name=\")lsu(\">.*?</function-unit>)",
                "$0$1far$2",
                "(name=\"lsu\">.*?lsu_in1t</connects-to><width>)32",
                "$112");

        assertThat(fault(machine, LARGE_ARRAY)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"aldu8, unsigned char", "aldu16, unsigned short"})
    void aBaseOnANarrowPortIsNotTakenForNarrowData(String operation, String type) throws Exception {
        Machine machine = Sketch.edited(
                sketch -> sketch.additions = builder ->
                        builder.unit("near", "data", MachineBuilder.pipelined(1, operation), Sketch.EVERY_BUS),
                "(near_in1t</connects-to><width>)32",
                "$116",
                "(\"data\">.*?<max-address>)65535",
                "$11048575");

        assertThat(fault(
                        machine,
                        "__attribute__((noinline)) int third(volatile " + type + " *p) { return p[3]; }"
                                + "int main(void) { volatile " + type
                                + " a[4] = {1, 2, 3, 4}; return third(a) != 4; }"))
                .isEmpty();
    }

    @Test
    void aSecondSpaceThatCannotBeReadIsRefusedWithItsPort() throws Exception {
        Machine machine = Sketch.edited(
                "(<function-unit name=\")lsu(\">.*?lsu_out1</connects-to><width>)32(.*?<address-space>)data(<.*?</function-unit>)",
                "$0$1slim$24$3table$4",
                "<global-control-unit ",
                "<address-space name=\"table\"><width>8</width><min-address>0</min-address>"
                        + "<max-address>255</max-address><numerical-id>1</numerical-id></address-space>$0");

        assertThat(fault(machine, "volatile __attribute__((address_space(1))) int a; int main(void) { return a; }"))
                .contains("address space table", "port slim.out1 has 4 bits");
    }

    @Test
    void aMacroAvoidsAUnitThatWouldCutItsResult() throws Exception {
        Machine machine = Sketch.edited(
                "(<function-unit name=\")alu(\">.*?</function-unit>)",
                "$0$1whole$2",
                "(name=\"alu\">.*?alu_out1</connects-to><width>)32",
                "$18");

        assertThat(fault(
                        machine,
                        "volatile int a = 300; int main(void) { int r; _TCE_MUL(a, a, r); return r != 90000; }"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"gcu_in1t, gcu.in1t", "gcu_ra_out, gcu.ra"})
    void codeStaysWithinTheControlUnitsPorts(String socket, String port) throws Exception {
        Machine machine = Sketch.edited("(" + socket + "</connects-to><width>)32", "$18");

        assertThat(fault(machine, RECURSION)).isEmpty();
        assertThat(fault(machine, LONG_CODE)).contains("too large", "port " + port);
    }

    @Test
    void aRelativeBranchMustReachAcrossItsFunction() throws Exception {
        Machine machine = Sketch.edited(
                "<guard><(simple|inverted).*?</guard>",
                "",
                "<special-port",
                "<port name=\"distance\"><connects-to>alu_in2</connects-to><width>8</width></port>$0",
                "<ctrl-operation>\\s*<name>call",
                "<ctrl-operation><name>bnzr</name><bind name=\"1\">in1t</bind><bind name=\"2\">distance</bind><pipeline/>"
                        + "</ctrl-operation>$0");

        assertThat(fault(machine, RECURSION)).isEmpty();
        assertThat(fault(machine, LONG_CODE)).contains("'main'", "port gcu.distance");
    }

    @Test
    void aVolatileFileHoldsNoValueAndNoGuard() throws Exception {
        Machine machine = Sketch.with(sketch -> {
            sketch.registers = 6;
            sketch.guards = MachineBuilder.bothWays("status", 2);
            sketch.additions = builder -> {
                // A unit that only the volatile file serves is no reason to refuse the machine.
                builder.bus(0, false, List.of());
                builder.unit("divider", null, pipelined(4, "divu"), () -> List.of(3));
                builder.file(
                        sketch.file("status", RegisterFile.Type.VOLATILE, 16, 32, false),
                        1,
                        1,
                        () -> List.of(0, 1, 2, 3));
            };
        });
        Build build = build(machine, OperationSet.BASE, RECURSION);

        assertThat(build.fault()).isEmpty();
        assertThat(moves(build)).isNotEmpty().noneMatch(move -> move.contains("status."));
        assertThat(fault(machine, "volatile int a; int main(void) { _TCEFU_DIVU(\"divider\", a, a, a); }"))
                .contains("register file status: it is volatile", "port divider.");
    }

    @Test
    void aBarrierNeedsNoAddressSpaceAndOrdersMemory() throws Exception {
        OperationSet operations = new OppReader()
                .add("wait.opp", """
                <osal version="0.1"><operation>
                  <name>WAIT_DMA</name><inputs>1</inputs><outputs>0</outputs>
                  <reads-memory/><writes-memory/><side-effects/><in id="1" type="UIntWord"/>
                </operation></osal>
                """.getBytes(StandardCharsets.UTF_8))
                .operations();
        Machine machine = Sketch.with(sketch -> sketch.additions = builder -> {
            builder.define(operations);
            builder.unit("dma", null, pipelined(1, "wait_dma"), EVERY_BUS);
        });
        Build build = build(machine, operations, """
                short sent; unsigned char received;
                int main(void) { sent = 5; _TCE_WAIT_DMA(1); return received; }
                """, "-k", "sent,received");

        assertThat(moves(build).stream()
                        .flatMap(move -> Stream.of("st16", "wait_dma", "ldu8").filter(move::contains)))
                .containsExactly("st16", "wait_dma", "ldu8");
    }

    @ParameterizedTest
    @CsvSource({"loops.c", "calls.c"})
    void everyResultIsWrittenBackIfTheMachineSaysSo(String source) throws Exception {
        Machine machine = Sketch.with(sketch -> sketch.flags.add(Machine.Flag.ALWAYS_WRITE_BACK_RESULTS));
        Build build = Build.of(machine, source).hasty();

        build.passesItsChecks();
        List<String> moves = moves(build);
        assertThat(moves.stream()
                        .filter(move -> move.matches(".*alu\\.out1 -> (rf|bool)\\..*"))
                        .count())
                .isPositive()
                .isEqualTo(moves.stream()
                        .filter(move -> move.contains("-> alu.in1t"))
                        .count());
    }

    private static List<String> moves(Build build) throws InterruptedException {
        return build.moves().stream().map(Notation::of).toList();
    }
}
