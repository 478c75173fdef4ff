package convoy.common.program.legality;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class LegalityTest {
    private static final String IDLE = ". . .;";
    private final Machine dsp = TestFiles.example("dsp");

    private static List<String> problems(Machine machine, String text) {
        return Legality.of(machine, OperationSet.BASE)
                .check("f", Assembler.inline("f", text, machine).instructions());
    }

    private static void assertProblem(Machine machine, String text, String cause) {
        assertThat(problems(machine, text)).as(text).singleElement().asString().contains(cause);
    }

    @Test
    void acceptsSharedReadsAndOppositeWrites() {
        assertThat(problems(dsp, """
                rf.1 -> alu0.add.1, rf.2 -> alu0.add.2, rf.3 -> alu1.add.1, rf.1 -> alu1.add.2;
                ?bool.0 1 -> rf.1, !bool.0 2 -> rf.1, -128 -> rf.2 [imm.0=-32768];
                """)).isEmpty();
    }

    @Test
    void findsWhatOneInstructionCannotDo() {
        assertProblem(dsp, "rf.1 -> alu0.in2, rf.2 -> alu1.in2, rf.3 -> mul.in2, rf.4 -> lsu.in2", "more read ports");
        assertProblem(dsp, "1 -> rf.1, 2 -> rf.2, 3 -> rf.3", "more write ports");
        assertProblem(dsp, "1 -> rf.1, 2 -> rf.1", "same place");
        assertProblem(dsp, "..., ..., 1 -> io.stdout.1", "not connected");
        assertProblem(dsp, "?rf.0 1 -> rf.1", "has no guard");
        assertProblem(dsp, "..., ..., 128 -> rf.1", "needs 9 bits");
        assertProblem(dsp, "..., ..., 1 -> rf.1 [imm.0=32768]", "no instruction template");
        assertProblem(dsp, "1 -> alu0.in1t", "must name its operation");
        assertProblem(TestFiles.edited("dsp", "<guard><always-true/></guard>", ""), "1 -> rf.1", "always-true");
        assertProblem(
                TestFiles.edited("dsp", "<connects-to>mul_in2", "<connects-to>lsu_in2"),
                "1 -> mul.in2, 2 -> lsu.in2",
                "socket lsu_in2");
        assertProblem(
                TestFiles.edited("dsp", "(lsu_in2</connects-to><width>32</width>)", "$1<no-register/>"),
                "4 -> lsu.st32.1",
                "has no register");
    }

    @Test
    void aMachineCanDemandThatEachResultGoesToOneRegister() {
        Machine machine = TestFiles.edited("dsp", "<little-endian/>", "<always-write-back-results/>$0");
        String add = "1 -> alu0.add.1, 2 -> alu0.add.2;";

        assertThat(problems(machine, add + "alu0.add.3 -> lsu.in2;" + IDLE + "alu0.add.3 -> rf.1;"))
                .isEmpty();
        assertThat(problems(machine, add + "alu0.add.3 -> rf.1, 3 -> alu0.add.1; alu0.add.3 -> rf.2;"))
                .isEmpty();
        assertProblem(machine, add + "alu0.add.3 -> lsu.in2;", "written to no register");
        assertProblem(machine, add + "3 -> alu0.add.1; alu0.add.3 -> rf.1;", "written to no register");
        assertProblem(machine, add + "alu0.add.3 -> rf.1; alu0.add.3 -> rf.2;", "more than one register");
        assertThat(problems(dsp, add + "alu0.add.3 -> lsu.in2;")).isEmpty();
    }

    @Test
    void aBusCarriesOneMoveAndAnUnsignedAddressNeedsASignBit() {
        Legality legality = Legality.of(dsp, OperationSet.BASE);
        IntFunction<Move> address = bits -> new Move(
                0,
                null,
                new Terminal.ShortImmediate(new Constant.Reference("x", 0, bits)),
                new Terminal.Register("rf", bits));
        assertThat(legality.check(
                        "f", List.of(new Instruction(List.of(address.apply(15), address.apply(14)), List.of()))))
                .containsExactly("instruction 0: bus B0 carries two moves");
        assertThat(legality.loadProblems(new Instruction(List.of(address.apply(16)), List.of())))
                .hasSize(1);
    }

    @Test
    void followsPipelinesThroughLocalJumpsOnly() {
        Machine machine = TestFiles.edited(
                "minimal",
                "(<name>ld32</name>.*\\s*<pipeline>)",
                "$1<resource name=\"r\"><start-cycle>0</start-cycle><cycles>2</cycles></resource>");
        String load = "4 -> lsu.ld32.1;";
        assertProblem(machine, load + load, "instruction 1: 4 -> lsu.in1t.ld32: pipeline conflict over resource r");
        assertThat(problems(machine, load + IDLE + load)).isEmpty();
        assertProblem(machine, load + "f -> gcu.jump.1;" + IDLE + load, "instruction 0");
        assertThat(problems(machine, "g -> gcu.jump.1;" + IDLE + load + load)).isEmpty();
        assertProblem(machine, "f -> gcu.jump.1;" + IDLE, "run past the end");
        assertProblem(machine, "f -> gcu.jump.1; g -> gcu.call.1;" + IDLE + IDLE, "delay slots of another");
    }
}
