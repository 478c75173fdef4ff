package convoy.common.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.io.UserFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.program.asm.Disassembler;
import convoy.common.program.legality.Legality;
import convoy.common.program.tpef.TpefReader;
import convoy.common.program.tpef.TpefWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Programs with the bus traces that ttasim gave for them. */
class ConformanceTest {
    private static List<String> runnableVectors() throws IOException {
        try (Stream<Path> files = Files.list(TestFiles.shared("conformance"))) {
            List<String> names = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".bustrace"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')))
                    .sorted()
                    .toList();
            assertThat(names).hasSizeGreaterThanOrEqualTo(25);
            return names;
        }
    }

    private static Machine machine(String vector) {
        return AdfReader.read(TestFiles.shared("machines/" + vector.substring(0, vector.indexOf('.')) + ".adf"));
    }

    private static byte[] file(String vector, String extension) {
        return UserFiles.read(TestFiles.shared("conformance/" + vector + extension));
    }

    private static void assertTrace(String vector, Machine machine, Program program) {
        for (int threshold : new int[] {-1, 0}) {
            ByteArrayOutputStream trace = new ByteArrayOutputStream();
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            new Simulator(machine, OperationSet.BASE, program)
                    .busTrace(trace)
                    .output(output)
                    .translateAfter(threshold)
                    .run();
            assertThat(trace.toString(StandardCharsets.UTF_8))
                    .as("%s, translated after %d", vector, threshold)
                    .isEqualTo(new String(file(vector, ".bustrace"), StandardCharsets.UTF_8));
            if (vector.endsWith(".data")) {
                assertThat(output.toString(StandardCharsets.UTF_8)).isEqualTo("TTA");
            }
        }
    }

    @Test
    void givenProgramsRunAsInTtasim() throws IOException {
        for (String vector : runnableVectors()) {
            Machine machine = machine(vector);
            Program program = TpefReader.read(vector, file(vector, ".tpef"), machine);
            assertTrace(vector, machine, program);
            assertThat(Legality.of(machine, OperationSet.BASE).check("main", program.instructions()))
                    .as(vector)
                    .isEmpty();
        }
    }

    @Test
    void ourAssemblyOfThemRunsTheSameThroughTpefAndDisassembly() throws IOException {
        for (String vector : runnableVectors()) {
            Machine machine = machine(vector);
            String source = new String(file(vector, ".tceasm"), StandardCharsets.UTF_8);
            byte[] tpef = TpefWriter.write(Assembler.assemble(vector, source, machine, OperationSet.BASE), machine);
            Program program = TpefReader.read(vector, tpef, machine);
            assertTrace(vector, machine, program);
            Program again =
                    Assembler.assemble(vector, Disassembler.disassemble(program, machine), machine, OperationSet.BASE);
            assertThat(again.instructions()).as(vector).isEqualTo(program.instructions());
        }
    }

    @Test
    void theConflictVectorStopsWithAResourceConflict() {
        String vector = "clustered_mul4.conflict";
        Machine machine = machine(vector);
        Program program = TpefReader.read(vector, file(vector, ".tpef"), machine);
        assertThatThrownBy(new Simulator(machine, OperationSet.BASE, program)::run)
                .isInstanceOf(SimulationException.class)
                .hasMessageContainingAll("resource conflict", "in main at address");
    }
}
