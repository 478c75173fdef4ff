package convoy.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.CodeModel;
import convoy.common.job.Job;
import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Template;
import convoy.coordinator.link.LinkedProgram;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CodeModelsTest {
    private static CodeModels of(Bus bus, List<ImmediateUnit> units, List<Template> templates) {
        return new CodeModels(new Machine(
                Set.of(),
                List.of(bus),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                units,
                templates,
                List.of()));
    }

    private static Bus bus(int immediateBits, boolean signExtends) {
        return new Bus("bus", 32, List.of(), true, false, List.of(), immediateBits, signExtends);
    }

    private static int dataClass(CodeModels classes, int bits) {
        return classes.widen(new CodeModel(1, 1), new CodeModel(0, bits)).dataBits();
    }

    @Test
    void aMachineWithWholeWordImmediatesHasOneClass() {
        assertThat(dataClass(of(bus(32, false), List.of(), List.of()), 5)).isEqualTo(32);
    }

    @Test
    void theGuessLeavesRoomForJumpTables() throws InterruptedException {
        String cases = IntStream.range(0, 100)
                .mapToObj(value -> "i32 " + value + ", label %end")
                .collect(Collectors.joining(" "));
        String main = "define i32 @main(i32 %x) {\n switch i32 %x, label %end [CASES]\nend:\n ret i32 0\n}";
        Template.Slot slot = new Template.Slot("bus", 16, "iu");
        CodeModels classes = of(
                bus(8, false),
                List.of(new ImmediateUnit("iu", 1, 32, false, List.of())),
                List.of(new Template("long", List.of(slot))));

        assertThat(guessedDataBits(classes, main.replace("CASES", ""))).isEqualTo(8);
        assertThat(guessedDataBits(classes, main.replace("CASES", cases))).isEqualTo(16);
    }

    private static int guessedDataBits(CodeModels classes, String ir) throws InterruptedException {
        Job.Module module = Programs.module("main.c", ir);
        LinkedProgram program = Programs.link(module);
        program.module().close();
        return classes.guess(program.symbols(), Programs.job(module)).dataBits();
    }

    @Test
    void classesAreTheWidthsThatImmediatesHold() {
        Template.Slot half = new Template.Slot("bus", 10, "iu");
        CodeModels classes = of(
                bus(9, true),
                List.of(new ImmediateUnit("iu", 1, 32, false, List.of())),
                List.of(new Template("long", List.of(half, half))));

        assertThat(IntStream.of(3, 8, 9, 20, 23, 40).map(bits -> dataClass(classes, bits)))
                .containsExactly(8, 8, 20, 20, 23, 32);
    }
}
