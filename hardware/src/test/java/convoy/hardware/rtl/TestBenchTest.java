package convoy.hardware.rtl;

import static convoy.common.testing.MachineBuilder.pipelined;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.TestFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Simulator;
import convoy.common.testing.MachineBuilder;
import convoy.hardware.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs programs through the wrapper in Icarus Verilog, which also shows any use of an unknown value. */
class TestBenchTest {
    @TempDir
    Path directory;

    private static List<Integer> both() {
        return List.of(0, 1);
    }

    private static MachineBuilder builder(int delaySlots, int guardLatency, int fileLatency, boolean portGuards) {
        MachineBuilder builder = new MachineBuilder(32, List.of());
        List<Guard> guards = new ArrayList<>(MachineBuilder.bothWays("bool", 1));
        guards.addAll(MachineBuilder.bothWays("rf", 2));
        if (portGuards) {
            guards.add(new Guard.OfPort("alu", "out1", false));
        }
        builder.bus(16, true, guards);
        builder.bus(16, true, guards);
        builder.unit("alu", null, pipelined(1, "add"), TestBenchTest::both);
        builder.unit("io", null, pipelined(1, "stdout"), TestBenchTest::both);
        builder.file(
                new RegisterFile("rf", RegisterFile.Type.NORMAL, 5, 32, fileLatency, List.of(), true),
                1,
                2,
                TestBenchTest::both);
        builder.file(
                new RegisterFile("bool", RegisterFile.Type.NORMAL, 1, 1, fileLatency, List.of(), false),
                1,
                1,
                TestBenchTest::both);
        builder.control("jump call jumpr bnzr hwloop", delaySlots, guardLatency, TestBenchTest::both);
        return builder;
    }

    private static Machine withCodeAt(MachineBuilder builder, int first) {
        builder.space("instructions", first, 1023);
        return builder.build();
    }

    @ParameterizedTest
    @CsvSource({"0,0", "1,0", "2,100", "3,0", "4,0", "7,512"})
    void jumpsCallsAndLoopsKeepTheirDelaySlots(int delaySlots, int firstAddress) {
        String slots = "46 -> io.stdout.1, ... ;\n".repeat(delaySlots);
        String text = """
                CODE ;
                :procedure main ;
                3 -> gcu.hwloop.1, 1 -> gcu.hwloop.2 ; SLOTS
                97 -> io.stdout.1, ... ;
                1 -> gcu.hwloop.1, 1 -> gcu.hwloop.2 ; SLOTS
                98 -> io.stdout.1, ... ;
                2 -> gcu.hwloop.1, 2 -> gcu.hwloop.2 ; SLOTS
                99 -> io.stdout.1, ... ;
                100 -> io.stdout.1, ... ;
                gcu.ra -> rf.3, routine -> gcu.call.1 ; SLOTS
                rf.0 -> gcu.bnzr.1, 99 -> gcu.bnzr.2 ; SLOTS
                1 -> gcu.bnzr.1, SKIP -> gcu.bnzr.2 ; SLOTS
                33 -> io.stdout.1, ... ;
                last -> gcu.jump.1, ... ; SLOTS
                :procedure routine ;
                routine: gcu.ra -> gcu.jump.1, 101 -> io.stdout.1 ; SLOTS
                last: 102 -> io.stdout.1, ... ;
                """.replace("SLOTS", slots).replace("SKIP", String.valueOf(delaySlots + 2));

        String printed = agreed(withCodeAt(builder(delaySlots, 1, 0, false), firstAddress), text);

        assertThat(printed.replace(".", "")).isEqualTo("aaabcdcdef");
    }

    @ParameterizedTest
    @CsvSource({"0,1,0,true", "1,1,0,false", "1,0,1,true", "2,2,0,true", "3,3,2,true"})
    void guardsSeeEachValueInItsOwnCycle(int delaySlots, int guardLatency, int fileLatency, boolean portGuards) {
        String watch = """
                ?bool.0 66 -> io.stdout.1, !bool.0 98 -> io.stdout.1 ;
                ?rf.1 rf.2 -> io.stdout.1, !rf.1 rf.4 -> io.stdout.1 ;
                """ + (portGuards ? "?alu.out1 80 -> io.stdout.1, ?rf.0 33 -> rf.2 ;\n" : "");
        StringBuilder text = new StringBuilder("CODE ;\n82 -> rf.2, 114 -> rf.4 ;\n");
        for (int i = 0; i < 18; i++) {
            String destination = List.of("bool.0", "rf.1", "alu.add.1").get(i % 3);
            text.append(i + " -> " + destination + ", 1 -> rf.0 ;\n");
            // Starting with another line each time puts every guard at every distance from its write.
            List<String> lines = (watch + watch + watch).lines().toList();
            lines.subList(i / 3 % 3, i / 3 % 3 + 4)
                    .forEach(line -> text.append(line).append('\n'));
        }

        String printed =
                agreed(withCodeAt(builder(delaySlots, guardLatency, fileLatency, portGuards), 0), text.toString());

        assertThat(printed).contains("B", "b", "R", "r").doesNotContain("!");
    }

    @Test
    void eachAddressSpaceHasItsOwnMemoryAndImage() {
        MachineBuilder builder = builder(1, 1, 0, false);
        builder.space("huge", 0, 0xFFFF_FFFFL);
        builder.space("odd", 256, 300);
        builder.unit("first", "huge", pipelined(1, "ldq stq"), TestBenchTest::both);
        builder.unit("second", "huge", pipelined(3, "ldq sth"), TestBenchTest::both);
        builder.unit("third", "odd", pipelined(3, "ldqu stw"), TestBenchTest::both);
        String text = """
                DATA huge 2 ;
                DA 1 97 ;
                DATA odd 299 ;
                DA 2 98 99 ;
                CODE ;
                2 -> first.ldq.1, 300 -> third.ldqu.1 ;
                first.out1 -> io.stdout.1, 100 -> first.in2 ;
                -1 -> first.stq.1, -1 -> second.ldq.1 ;
                third.out1 -> io.stdout.1, -1 -> second.ldq.1 ;
                48 -> alu.add.2, ... ;
                second.out1 -> alu.add.1, ... ;
                second.out1 -> io.stdout.1, ... ;
                alu.out1 -> io.stdout.1, ... ;
                """;

        // The load in the store's own cycle gets the old value, which is zero.
        assertThat(agreed(withCodeAt(builder, 0), text)).isEqualTo("acd0");
    }

    @Test
    void unitsOfOddWidthAndEveryByteOfOutputSurvive() {
        MachineBuilder builder = builder(1, 1, 0, false);
        builder.space("words", 0, 99);
        builder.unit("lsu", "words", pipelined(2, "ldq stq ldh"), TestBenchTest::both);
        String adf = new String(AdfWriter.write(withCodeAt(builder, 0)), UTF_8)
                .replaceFirst("(name=\"words\">\\s*<width>)8", "$112");
        String text = """
                DATA words 4 ;
                DA 2 1 0x8FF ;
                CODE ;
                4 -> lsu.ldh.1, 0 -> io.stdout.1 ;
                6 -> lsu.stq.1, 0x180 -> lsu.stq.2 ;
                6 -> lsu.ldq.1, lsu.out1 -> io.stdout.1 ;
                7 -> lsu.ldq.1, 37 -> io.stdout.1 ;
                lsu.out1 -> io.stdout.1, ... ;
                lsu.out1 -> io.stdout.1, ... ;
                """;

        assertThat(agreed(AdfReader.read("odd.adf", adf.getBytes(UTF_8)), text).chars())
                .containsExactly(0, 0xFF, 37, 0x80, 0);
    }

    @ParameterizedTest
    @CsvSource({"2", "3"})
    void aStoreInTheLastInstructionIsInMemoryWhenTheRunHasFinished(int loadLatency) throws IOException {
        MachineBuilder builder = builder(1, 1, 0, false);
        builder.space("data", 0, 15);
        builder.unit("lsu", "data", pipelined(loadLatency, "ldq stq"), TestBenchTest::both);
        Machine machine = withCodeAt(builder, 0);
        Files.writeString(directory.resolve("watch.v"), """
                `ifdef __ICARUS__
                module watch;
                  always @(negedge tta_testbench.clk)
                    if (tta_testbench.finished) $display("%0d", tta_testbench.u_system.u_ram_data.lane0[5]);
                endmodule
                `endif
                """);
        String text = "CODE ; 5 -> lsu.stq.1, 77 -> lsu.stq.2 ;";

        assertThat(run(machine, Assembler.assemble("store", text, machine, OperationSet.BASE)))
                .isEqualTo("77\ncycles: 1\n");
    }

    @Test
    void aLoadWhosePipelineNeverWritesItsOutputIsBuiltAsTheSimulatorRunsIt() {
        MachineBuilder builder = builder(1, 1, 0, false);
        builder.space("data", 0, 15);
        builder.unit("lsu", "data", pipelined(3, "ldq add"), TestBenchTest::both);
        String adf = new String(AdfWriter.write(withCodeAt(builder, 0)), UTF_8)
                .replaceFirst(
                        "(?s)(<name>ldq</name>)(.*?)<writes name=\"2\">",
                        "$1<bind name=\"3\">in2</bind>$2<writes name=\"3\">");
        String text = "DATA data 4 ; DA 1 65 ; CODE ; 4 -> lsu.ldq.1, ... ; lsu.out1 -> io.stdout.1, ... ;";

        assertThat(agreed(AdfReader.read("unwritten.adf", adf.getBytes(UTF_8)), text))
                .isEqualTo("A");
    }

    @Test
    void streamsAreFiles() throws IOException {
        MachineBuilder builder = builder(0, 1, 0, false);
        builder.unit(
                "pipe",
                null,
                pipelined(1, "stream_in stream_in_status stream_out stream_out_status"),
                TestBenchTest::both);
        Machine machine = withCodeAt(builder, 0);
        Files.writeString(directory.resolve("pipe.in"), "abc");
        String text = """
                CODE ;
                again: 0 -> pipe.stream_in.1, ... ;
                pipe.out1 -> pipe.stream_out.1, ... ;
                0 -> pipe.stream_in_status.1, ... ;
                pipe.out1 -> bool.0, ... ;
                ?bool.0 again -> gcu.jump.1, ... ;
                """;

        assertThat(run(machine, Assembler.assemble("copy", text, machine, OperationSet.BASE)))
                .isEqualTo("cycles: 15\n");
        assertThat(directory.resolve("pipe.out")).hasContent("abc");
    }

    @Test
    void namesThatClashOrAreKeywordsBecomeLegalAndDistinct() {
        MachineBuilder builder = builder(1, 1, 0, false);
        for (String name : List.of("a:b", "a_b", "A_b", "module", "verilator", "exit", "u_fu", "x".repeat(200))) {
            builder.unit(name, null, pipelined(2, "add sub"), TestBenchTest::both);
        }
        builder.file("alu", 4, 32, 1, 1, TestBenchTest::both);
        String adf = new String(AdfWriter.write(withCodeAt(builder, 0)), UTF_8)
                .replace("in2", "wire")
                .replace("out1", "address")
                .replace("B1", "begin");

        assertThat(agreed(AdfReader.read("names.adf", adf.getBytes(UTF_8)), "CODE ;\n65 -> io.stdout.1, ... ;"))
                .isEqualTo("A");
    }

    @Test
    void runsAProgramThatOpenAsipAssembled() throws IOException {
        Machine machine = AdfReader.read(TestFiles.shared("machines/minimal_with_stdout.adf"));
        byte[] tpef = Files.readAllBytes(TestFiles.shared("conformance/minimal_with_stdout.data.tpef"));
        int cycles = Files.readAllLines(TestFiles.shared("conformance/minimal_with_stdout.data.bustrace"))
                .size();

        assertThat(run(machine, TpefReader.read("data", tpef, machine))).isEqualTo("TTA\ncycles: " + cycles + "\n");
    }

    /** Returns what both print. */
    private String agreed(Machine machine, String assembly) {
        Program program = Assembler.assemble("test", assembly, machine, OperationSet.BASE);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        long cycles = new Simulator(machine, OperationSet.BASE, program)
                .output(output)
                .run()
                .cycles();
        assertThat(run(machine, program)).isEqualTo(output.toString(ISO_8859_1) + "\ncycles: " + cycles + "\n");
        return output.toString(ISO_8859_1);
    }

    private String run(Machine machine, Program program) {
        Tools.need("iverilog");
        RtlDirectory.write(directory, RtlFiles.of(Core.of(machine, OperationSet.BASE), Map.of(), program));
        String printed = Tools.run(directory, "iverilog -g2012 -o run *.v && vvp -n run");
        assertThat(Tools.run(directory, "vvp -n run +stalls")).isEqualTo(printed);
        Tools.assertLintClean(directory);
        return printed;
    }
}
