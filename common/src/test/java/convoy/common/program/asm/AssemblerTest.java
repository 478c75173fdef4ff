package convoy.common.program.asm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AssemblerTest {
    private final Machine dsp = TestFiles.example("dsp");

    private Program assemble(String text, Machine machine) {
        return Assembler.assemble("p.tceasm", text, machine, OperationSet.BASE);
    }

    @Test
    void dataFollowsTheMachinesByteOrderAndSurvivesDisassembly() {
        String text = "DATA data 4; a: DA 10 2:0x1234 -1 4:a+2; DA 3; CODE; a=4 -> lsu.in2;";
        assertThat(assemble(text, dsp).data().get(0).image()).containsExactly(0x34, 0x12, -1, 6, 0, 0, 0, 0, 0, 0);
        Machine wide = TestFiles.example("wide");
        Program program = assemble(text.replace("CODE;", "CODE; ..., ..., ..., ..., ..., ..., ...,"), wide);
        assertThat(program.data().get(0).image()).containsExactly(0x12, 0x34, -1, 0, 0, 0, 6, 0, 0, 0);
        assertThat(assemble(Disassembler.disassemble(program, wide), wide).data())
                .usingRecursiveComparison()
                .isEqualTo(program.data());
    }

    @Test
    void anAnnotationHoldsWhatADataLineCan() {
        String text = "here: 72 -> io.stdout.1 %s [imm.0=1] %<s; end: . . .;";
        assertThat(assemble(text.formatted("{0x20 4:here end+1 2 : end=1 -3}{0x21}"), dsp)
                        .instructions())
                .isEqualTo(assemble(text.formatted(""), dsp).instructions());
        assertThatThrownBy(() -> assemble(text.formatted("{0x20 nowhere}"), dsp))
                .hasMessageContaining("label 'nowhere' is not defined");
    }

    @Test
    void aBareLongImmediateTakesTceasmsSignWithAWarning() {
        List<String> warnings = new ArrayList<>();
        Program program =
                Assembler.assemble("p", "... [imm.0=200];\n... [imm.0=+200];", dsp, OperationSet.BASE, warnings::add);
        assertThat(program.instructions())
                .extracting(each -> Bits.valueOf(each.immediates().get(0).value()))
                .containsExactly(-56L, 200L);
        assertThat(warnings).singleElement().asString().startsWith("p:1: warning");
        assertThat(assemble(Disassembler.disassemble(program, dsp), dsp).instructions())
                .isEqualTo(program.instructions());
    }

    @Test
    void inlineTextKeepsItsLabelsSymbolic() {
        Assembler.Fragment fragment = Assembler.inline("asm", "1 -> rf.0; again: table+4 -> rf.1", dsp);
        assertThat(fragment.labels()).isEqualTo(Map.of("again", 1));
        assertThat(fragment.instructions().get(1).moves().get(0).source())
                .isEqualTo(new Terminal.ShortImmediate(new Constant.Reference("table", 4, 32)));
    }

    @Test
    void errorsNameTheLineAndTheCause() {
        Map.of(
                        "1 -> rf.32;", "there is no register rf.32",
                        "x -> rf.0;", "label 'x' is not defined",
                        "1 -> alu0.div.1;", "unit alu0 has no operation div",
                        "100000 -> rf.0;", "needs 18 bits",
                        "..., ..., ..., ..., ...;", "only 4 buses",
                        "1 -> rf.0", "expected ';'",
                        "DATA data; DA 1 256;", "does not fit",
                        "DATA data 4; DA 4; DATA data 6; DA 1;", "overlaps")
                .forEach((text, cause) -> assertThatThrownBy(() -> assemble("\uFEFF# first\r\n" + text, dsp))
                        .hasMessageStartingWith("p.tceasm:2: ")
                        .hasMessageContaining(cause));
    }
}
