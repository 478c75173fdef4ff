package convoy.common.program.tpef;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TpefTest {
    private static Program assemble(Machine machine, String text) {
        return Assembler.assemble("p.tceasm", text, machine, OperationSet.BASE);
    }

    private static Program reread(Program program, Machine machine) {
        return TpefReader.read("p.tpef", TpefWriter.write(program, machine), machine);
    }

    @Test
    void keepsCodeLabelsLinesAndTheStackPointer() {
        Machine machine = TestFiles.edited("dsp", "<size>32</size>", "<size>300</size>");
        Program plain = assemble(machine, """
                DATA data 8; node: DA 8 4:node 4:f; :global node;
                CODE; :procedure main; -1 -> rf.299, !bool.1 node -> rf.256, imm.0 -> alu0.add.2 [imm.1=+128];
                :procedure f; f: :global f; gcu.ra -> gcu.jump.1 {0x11060} [imm.0=-2147483648];
                . . .;
                """);
        Move lined = new Move(
                0,
                null,
                new Terminal.Register("rf", 1),
                new Terminal.Register("rf", 2),
                false,
                new Move.SourceLine("a b/ü.c", 12));
        List<Instruction> code = new ArrayList<>(plain.instructions());
        code.add(new Instruction(List.of(lined), List.of()));
        Program program = new Program(
                code,
                plain.procedures(),
                plain.codeLabels(),
                plain.data(),
                plain.dataLabels(),
                new Terminal.Register("rf", 257));
        assertThat(reread(program, machine)).usingRecursiveComparison().isEqualTo(program);
    }

    @Test
    void keepsInlinedFramesAndPathsThatNoAnnotationHolds() {
        Machine machine = TestFiles.example("dsp");
        Move.SourceLine line = null;
        for (int depth = 1; depth <= Move.SourceLine.MAX_FRAMES; depth++) {
            line = new Move.SourceLine("deep/".repeat(40) + "f.c", depth, "f" + depth, depth % 3, line);
        }
        Move plain = new Move(0, null, new Terminal.Register("rf", 1), new Terminal.Register("rf", 2));
        List<Instruction> code = List.of(
                new Instruction(List.of(plain), List.of()), new Instruction(List.of(plain.withLine(line)), List.of()));
        Program program = new Program(code, List.of(), List.of(), List.of(), List.of(), null);
        assertThat(reread(program, machine).instructions()).isEqualTo(code);
    }

    @Test
    void joinsStoredDataThatCouldShareAMemoryLineAndBacksALabelPastTheEnd() {
        Machine machine = TestFiles.example("dsp");
        Program program = reread(
                assemble(machine, "DATA data 4; DA 1 7; DA 2; DA 1 9; DA 1000; DA 1 5; _end: CODE; _end -> rf.0;"),
                machine);
        assertThat(program.data())
                .extracting(section -> section.start() + "+" + section.length())
                .containsExactly("4+4", "8+1000", "1008+1", "1009+1");
        assertThat(program.data().get(0).image()).containsExactly(7, 0, 0, 9);
        assertThat(program.dataLabels()).containsExactly(new Program.DataLabel("_end", "data", 1009, false));
    }

    @Test
    void refusesOtherFilesAndOtherMachines() {
        Machine dsp = TestFiles.example("dsp");
        byte[] tpef = TpefWriter.write(assemble(dsp, "1 -> mul.mul.1;"), dsp);
        assertThatThrownBy(() -> TpefReader.read("p.tpef", new byte[3], dsp)).hasMessage("p.tpef: not a TPEF program");
        assertThatThrownBy(() -> TpefReader.read("p.tpef", Arrays.copyOf(tpef, tpef.length - 5), dsp))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> TpefReader.read("p.tpef", tpef, TestFiles.example("minimal")))
                .hasMessageContaining("function unit 'mul', which the machine lacks");
    }
}
