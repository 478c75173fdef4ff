package convoy.common;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.io.UserFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.operation.OppReaderTest;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.program.asm.Disassembler;
import convoy.common.program.tpef.TpefReader;
import convoy.common.program.tpef.TpefWriter;
import convoy.common.sim.Simulator;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Damaged files give a result or an error that names the file. {@code -Dconvoy.fuzz.rounds} makes it a campaign. */
class ReaderFuzzTest {
    private static final int ROUNDS = Integer.getInteger("convoy.fuzz.rounds", 600);
    private static final List<String> NUMBERS =
            List.of("0", "-1", "1", "64", "65", "300", "65536", "4294967296", "99999999999999999999");
    private static final String ASSEMBLY = """
            DATA data 4 ; table: DA 12 4:table 4:f 2:-3 7 ; DA 16 ; :global table ;
            CODE ; :procedure main ;
            table+4 -> lsu.ld32.1, ?bool.0 0x1f -> rf.2 {0x11 1 2}, ... [imm.0=-70000] ;
            f: imm.0 -> alu0.in1t.add, rf.r1.2 -> alu0.add.2, !bool.1 f=1 -> gcu.jump.1 ;
            . . . ;
            """;

    private final Machine dsp = TestFiles.example("dsp");

    private static void fuzz(byte[] original, Consumer<byte[]> reader) {
        int refused = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            try {
                reader.accept(damage(original, new SplittableRandom(seed)));
            } catch (ConvoyException e) {
                assertThat(e).as("seed %d", seed).hasMessageStartingWith("input:");
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(refused).isBetween(1, ROUNDS - 1);
    }

    private static byte[] damage(byte[] original, SplittableRandom random) {
        StringBuilder text = new StringBuilder(new String(original, StandardCharsets.ISO_8859_1));
        for (int edits = random.nextInt(1, 3); edits > 0 && text.length() > 0; edits--) {
            int at = random.nextInt(text.length());
            int end = Math.min(text.length(), at + random.nextInt(1, 40));
            Matcher number = Pattern.compile("\\b\\d+\\b").matcher(text);
            switch (random.nextInt(8)) {
                case 0 -> text.setLength(at);
                case 1 -> text.delete(at, end);
                case 2 -> text.insert(random.nextInt(text.length()), text.substring(at, end));
                case 3, 4 -> text.setCharAt(at, (char) random.nextInt(256));
                default -> {
                    if (number.find(at)) {
                        text.replace(number.start(), number.end(), NUMBERS.get(random.nextInt(NUMBERS.size())));
                    } else {
                        text.setCharAt(at, (char) (text.charAt(at) ^ (1 << random.nextInt(8))));
                    }
                }
            }
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** What a reader accepts must not crash what comes after it, which may still refuse it. */
    private static void use(Program program, Machine machine) {
        try {
            Disassembler.disassemble(program, machine);
            TpefWriter.write(program, machine);
            new Simulator(machine, OperationSet.BASE, program)
                    .maxCycles(50)
                    .profile(true)
                    .run();
        } catch (ConvoyException refusal) {
            assertThat(refusal).message().isNotBlank();
        }
    }

    @Test
    void machines() {
        Program program = Assembler.assemble(
                "p",
                "4 -> lsu.ld32.1; lsu.out1 -> alu.add.1; ?bool.0 1 -> rf.1;",
                TestFiles.example("minimal"),
                OperationSet.BASE);
        fuzz(UserFiles.read(TestFiles.examplePath("minimal")), bytes -> use(program, AdfReader.read("input", bytes)));
    }

    @Test
    void operations() {
        fuzz(
                OppReaderTest.SAMPLE.getBytes(StandardCharsets.UTF_8),
                bytes -> new OppReader().add("input", bytes).operations());
    }

    @Test
    void assembly() {
        fuzz(
                ASSEMBLY.getBytes(StandardCharsets.UTF_8),
                bytes -> use(
                        Assembler.assemble("input", new String(bytes, StandardCharsets.UTF_8), dsp, OperationSet.BASE),
                        dsp));
    }

    @Test
    void programs() {
        fuzz(
                TpefWriter.write(Assembler.assemble("p", ASSEMBLY, dsp, OperationSet.BASE), dsp),
                bytes -> use(TpefReader.read("input", bytes, dsp), dsp));
    }
}
