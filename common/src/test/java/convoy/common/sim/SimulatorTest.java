package convoy.common.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulatorTest {
    private static final String SLOTS = "...; ...; ...;";
    private final Machine dsp = TestFiles.example("dsp");

    private static Simulator load(Machine machine, String text) {
        Program program = Assembler.assemble("p", ":procedure main;" + text, machine, OperationSet.BASE);
        return new Simulator(
                machine,
                OperationSet.BASE,
                new Program(
                        program.instructions(),
                        program.procedures(),
                        List.of(),
                        program.data(),
                        program.dataLabels(),
                        new Terminal.Register("rf", 31)));
    }

    private static String output(Machine machine, String text) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        load(machine, text).output(output).run();
        return output.toString(StandardCharsets.UTF_8);
    }

    @Test
    void resultsAndGuardsAppearAfterTheirLatency() {
        assertThat(output(dsp, "5 -> mul.mul.2, 13 -> mul.mul.1;" + "mul.out1 -> io.stdout.1;".repeat(2)))
                .isEqualTo("\0A");
        String guarded =
                "1 -> bool.0; ?bool.0 97 -> io.stdout.1; ?bool.0 98 -> io.stdout.1; ?bool.0 99 -> io.stdout.1;";
        assertThat(output(dsp, guarded)).isEqualTo("abc");
        assertThat(output(TestFiles.edited("dsp", "<guard-latency>1", "<guard-latency>3"), guarded))
                .isEqualTo("c");
        assertThat(
                        output(
                                dsp,
                                "97 -> rf.1, 98 -> rf.2; rf.1 -> rf.2, rf.2 -> rf.1; rf.1 -> io.stdout.1; rf.2 -> io.stdout.1;"))
                .isEqualTo("ba");
    }

    @Test
    void theRunEndsAtExitWithTheStoredStatus() {
        SimulationResult result = load(
                        dsp,
                        "DATA data 4; __exit_status: DA 4; CODE; 3 -> lsu.in2, __exit_status -> lsu.st32.1, _exit -> gcu.call.1;"
                                + SLOTS + "...; :procedure _exit; _exit: _exit -> gcu.jump.1;" + SLOTS)
                .run();
        assertThat(result).isEqualTo(new SimulationResult(5, 3, null));
        assertThat(load(dsp, "gcu.ra -> gcu.jump.1;" + SLOTS + SLOTS)
                        .maxCycles(4)
                        .run()
                        .cycles())
                .isEqualTo(4);
    }

    @Test
    void runtimeErrorsNameTheProcedureAndAddress() {
        String data = "DATA data 4; __heap_end: DA 4 4:200; DA 92; _end: DA 1; CODE; 1000 -> rf.31;";
        Map.of(
                        "...; 2 -> lsu.ld32.1;",
                        "address 1, cycle 1: misaligned",
                        "-4 -> lsu.st32.1;",
                        "outside address space 'data'",
                        "0 -> gcu.jump.1; 0 -> gcu.call.1;" + SLOTS,
                        "delay slots of another",
                        "99 -> gcu.jump.1;" + SLOTS,
                        "jump to address 99",
                        "0 -> gcu.jump.1;" + SLOTS,
                        "address 0, cycle 100000: the program did not end",
                        data + "200 -> rf.31; 196 -> rf.31;",
                        "address 2, cycle 2: stack overflow: the stack pointer 196 runs into the heap",
                        data + "96 -> rf.31;",
                        "runs into the data")
                .forEach((text, cause) -> assertThatThrownBy(load(dsp, text).maxCycles(100_000)::run)
                        .isInstanceOf(SimulationException.class)
                        .hasMessageContainingAll("in main at address", cause));
    }

    @Test
    void theProfileCountsOnlyMovesThatHappen() {
        Profile profile = load(dsp, "1 -> alu0.add.1, ?bool.0 2 -> alu1.add.1; :procedure f; alu0.out1 -> rf.1; ...;")
                .profile(true)
                .run()
                .profile();
        assertThat(profile.procedures()).containsExactly(new Profile.Count("f", 2), new Profile.Count("main", 1));
        assertThat(profile.buses()).startsWith(new Profile.Count("B0", 2), new Profile.Count("B1", 0));
        assertThat(profile.operations())
                .containsExactly(new Profile.Count("alu0.add", 1), new Profile.Count("alu1.add", 0));
        assertThat(profile.connections())
                .filteredOn(row -> row.count() > 0)
                .extracting(Profile.Count::name)
                .containsExactly("B0 -> alu0_in1t", "B0 -> rf_w1", "alu0_out1 -> B0");
    }

    @Test
    void translatedCodeGivesTheInterpretersTraceAndErrors() {
        List<Machine> machines = List.of(
                dsp, TestFiles.example("wide"), TestFiles.edited("dsp", "<guard-latency>1", "<guard-latency>3"));
        for (int seed = 0; seed < 18; seed++) {
            Machine machine = machines.get(seed % machines.size());
            Program program = RandomProgram.of(machine, seed, 80);
            assertThat(history(machine, program, seed % 2))
                    .as("seed %d", seed)
                    .isEqualTo(history(machine, program, -1));
        }
    }

    private static String history(Machine machine, Program program, int threshold) {
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        String ending;
        try {
            ending = new Simulator(machine, OperationSet.BASE, program)
                    .busTrace(trace)
                    .maxCycles(1000)
                    .translateAfter(threshold)
                    .run()
                    .toString();
        } catch (SimulationException e) {
            ending = e.getMessage();
        }
        return trace.toString(StandardCharsets.UTF_8) + ending;
    }
}
