package convoy.coordinator.reassemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.job.CodeModel;
import convoy.common.job.LinkOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.ObjectFile;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReassemblyTest {
    private static final Terminal.Register REGISTER = new Terminal.Register("rf", 0);
    private static final ObjectFile.Procedure EXIT = procedure("_exit");

    private static Machine machine(long lastInstruction, long lastByte) {
        return new Machine(
                Set.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(
                        new FunctionUnit("lsu", List.of(), List.of(), "data"),
                        new FunctionUnit("dsp", List.of(), List.of(), "local")),
                List.of(),
                List.of(
                        new AddressSpace("code", 8, 0, lastInstruction, false, List.of()),
                        new AddressSpace("data", 8, 0, lastByte, false, List.of(0)),
                        new AddressSpace("local", 8, 64, 255, false, List.of(1))),
                new ControlUnit(new FunctionUnit("gcu", List.of(), List.of(), "code"), List.of(), null, 3, 1),
                List.of(),
                List.of(),
                List.of());
    }

    private static ObjectFile.Procedure procedure(String name, Constant.Reference... references) {
        List<Instruction> code = new ArrayList<>();
        for (Constant.Reference reference : references) {
            code.add(new Instruction(
                    List.of(new Move(0, null, new Terminal.ShortImmediate(reference), REGISTER)), List.of()));
        }
        code.add(Instruction.EMPTY);
        return new ObjectFile.Procedure(name, ObjectFile.Binding.GLOBAL, code);
    }

    private static Constant.Reference to(String symbol) {
        return new Constant.Reference(symbol, 0, 32);
    }

    private static ObjectFile.Datum datum(String name, String space, long size, ObjectFile.Pointer... pointers) {
        return new ObjectFile.Datum(name, ObjectFile.Binding.GLOBAL, space, size, 4, null, List.of(pointers));
    }

    private static Reassembly of(Machine machine, List<ObjectFile.Procedure> code, ObjectFile.Datum... data) {
        LinkObject object = new LinkObject(
                "object", new ObjectFile(code, List.of(data), List.of(), REGISTER), false, Set.of("weak"));
        return new Reassembly(
                List.of(object),
                List.of("_start", "_exit"),
                name -> name,
                machine,
                OperationSet.BASE,
                new LinkOptions(0));
    }

    private static Program program(List<ObjectFile.Procedure> code, ObjectFile.Datum... data) {
        return ((Reassembly.Done) of(machine(1023, 0xfffff), code, data).layOut()).program();
    }

    private static List<Constant> constants(Program program) {
        return program.instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .map(move -> ((Terminal.ShortImmediate) move.source()).value())
                .toList();
    }

    @Test
    void startComesFirstAndUnreachableProceduresGo() {
        Program program = program(
                List.of(procedure("dead", to("undefined")), procedure("used"), EXIT, procedure("_start", to("used"))));

        assertThat(program.procedures())
                .containsExactly(
                        new Program.CodeLabel("_start", 0),
                        new Program.CodeLabel("used", 2),
                        new Program.CodeLabel("_exit", 3));
        assertThat(constants(program)).containsExactly(new Constant.Address(2, "code"));
    }

    @Test
    void aProcedureThatNeedsAnEvenAddressIsPadded() {
        Reassembly reassembly =
                of(machine(1023, 0xfffff), List.of(EXIT, procedure("member"), procedure("_start", to("member"))));
        reassembly.alignEvenly(Set.of("member"));

        Program program = ((Reassembly.Done) reassembly.layOut()).program();

        assertThat(constants(program)).containsExactly(new Constant.Address(4, "code"));
        assertThat(program.instructions()).hasSize(5);
    }

    @Test
    void eachSpaceHasItsSmallObjectsFirstAndNothingAtNull() {
        Program program = program(
                List.of(
                        EXIT,
                        procedure(
                                "_start",
                                to("big"),
                                to("small"),
                                to("near"),
                                to("_end"),
                                to("__stack_top"),
                                to("weak"))),
                datum("big", "data", 100),
                datum("small", "data", 4),
                datum("near", "local", 4));

        assertThat(constants(program))
                .containsExactly(
                        new Constant.Address(20, "data"),
                        new Constant.Address(16, "data"),
                        new Constant.Address(64, "local"),
                        new Constant.Address(120, "data"),
                        new Constant.Literal(0xffff0),
                        new Constant.Literal(0));
    }

    @Test
    void aDatumMayPointToItself() {
        Program program = program(
                List.of(EXIT, procedure("_start", to("node"))),
                datum("node", "data", 8, new ObjectFile.Pointer(4, 4, "node", 2, null)));

        assertThat(program.data().get(0).image()).containsExactly(0, 0, 0, 0, 0, 0, 0, 18);
        assertThat(program.data().get(0).relocations()).containsExactly(new Program.DataRelocation(4, 4, "data"));
    }

    @Test
    void fillsInPiecesAndDistances() {
        Program program = program(
                List.of(
                        EXIT,
                        procedure(
                                "_start",
                                new Constant.Reference("table", 0x114, 12, 4, 8, false, 0),
                                new Constant.Reference("table", 0x114, 12, 0, 4, false, 0),
                                new Constant.Reference("_start", 0, 8, 0, 9, true, 1))),
                datum("table", "data", 1000));

        assertThat(constants(program))
                .containsExactly(new Constant.Literal(0x12), new Constant.Literal(4), new Constant.Literal(-3));
    }

    @Test
    void asksForAWiderClassWhenAnAddressOutgrowsItsPromise() {
        var code = List.of(EXIT, procedure("_start", new Constant.Reference("table", 252, 8)));

        assertThat(of(machine(1023, 65535), code, datum("table", "data", 1000)).layOut())
                .isEqualTo(new Reassembly.Outgrown(Map.of("object", new CodeModel(0, 9))));
    }

    @Test
    void aLargeZeroedObjectLiesBetweenStoredSections() {
        Program program = program(List.of(EXIT, procedure("_start", to("buffer"))), datum("buffer", "data", 500_000));

        assertThat(program.data().subList(0, 3))
                .extracting(section ->
                        section.start() + "+" + section.length() + (section.image() == null ? "" : " stored"))
                .containsExactly("16+240 stored", "256+499712", "499968+48 stored");
    }

    @Test
    void namesWhatIsMissingWithItsUser() {
        assertThat(of(machine(1023, 65535), List.of(EXIT, procedure("_start", to("gone"))))
                        .missing())
                .isEqualTo(Map.of("gone", "_start"));
    }

    @Test
    void aSmallerLevelIsAdvisedOnlyIfThereIsOne() {
        CodeTooLarge refusal = new CodeTooLarge("too long", "widen it");

        assertThat(refusal.diagnostic(OptimizationLevel.O3).message()).isEqualTo("too long. Try -Os, or widen it");
        assertThat(refusal.diagnostic(OptimizationLevel.OS).message()).isEqualTo("too long; widen it");
    }

    @Test
    void refusesWhatDoesNotFit() {
        var code = List.of(EXIT, procedure("_start", to("table")));

        assertThatThrownBy(of(machine(1023, 255), code, datum("table", "data", 1000))::layOut)
                .hasMessageContainingAll("data is too large", "'data'", "'table'");
        assertThatThrownBy(of(machine(1023, 255), code, datum("table", "data", 240))::layOut)
                .hasMessageContaining("no room for a stack");
        assertThatThrownBy(of(machine(1, 255), code, datum("table", "data", 4))::layOut)
                .hasMessageContainingAll("code is too large", "'code'", "'_start'");
    }
}
