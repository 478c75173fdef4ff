package convoy.common.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The call stack as backtraces, measurements and call trees show it. A jump has three delay slots here. */
class CallStackTest {
    private static final Machine DSP = TestFiles.example("dsp");
    private static final String SLOTS = "...; ...; ...;";
    private static final String RETURN = "gcu.ra -> gcu.jump.1;" + SLOTS;
    private static final String FAIL = "2 -> lsu.ld32.1;";

    private Program program;

    private static String procedure(String name) {
        return ":procedure " + name + "; " + name + ": ";
    }

    private static String call(String target) {
        return target + " -> gcu.call.1;" + SLOTS;
    }

    private static String jump(String target) {
        return target + " -> gcu.jump.1;" + SLOTS;
    }

    private Simulator load(String text) {
        Program plain = Assembler.assemble("p", procedure("main") + text, DSP, OperationSet.BASE);
        program = new Program(
                plain.instructions(),
                plain.procedures(),
                List.of(),
                List.of(),
                List.of(),
                new Terminal.Register("rf", 31));
        return new Simulator(DSP, OperationSet.BASE, program);
    }

    private static List<String> backtrace(Simulator simulator) {
        return catchThrowableOfType(SimulationException.class, simulator::run)
                .getMessage()
                .lines()
                .skip(1)
                .map(line -> line.strip().replaceAll("^in | at address \\d+", ""))
                .toList();
    }

    @Test
    void delaySlotsBelongToTheProcedureThatHoldsThem() {
        String start = call("f") + procedure("f");
        assertThat(backtrace(load(start + "g -> gcu.call.1; ...; ...;" + FAIL + procedure("g") + RETURN)))
                .containsExactly("f", "main");
        assertThat(backtrace(
                        load(start + call("g") + "...;" + procedure("g") + "gcu.ra -> gcu.jump.1; ...; ...;" + FAIL)))
                .containsExactly("g", "f", "main");
    }

    @Test
    void aTailCallerStaysUntilItsCalleeReturns() {
        String chain = procedure("f") + jump("g") + procedure("h") + FAIL + procedure("g");
        assertThat(backtrace(load(call("f") + "...;" + chain + FAIL))).containsExactly("g", "f", "main");
        assertThat(backtrace(load(call("f") + call("h") + chain + RETURN))).containsExactly("h", "main");
    }

    @Test
    void tailCallsInACircleTakeNoRoom() {
        assertThat(backtrace(load(call("f") + "...;" + procedure("f") + jump("g") + procedure("g") + jump("f"))
                        .maxCycles(100_001)))
                .containsExactly("g", "f", "main");
    }

    @Test
    void aJumpThatSetsTheReturnAddressIsACall() {
        String calls = "back -> gcu.ra;" + jump("f") + "back: end -> gcu.ra;" + jump("g") + "end: ...;";
        assertThat(backtrace(load(calls + procedure("f") + RETURN + procedure("g") + FAIL)))
                .containsExactly("g", "main");
    }

    @Test
    void aLongJumpFindsItsFrameByTheStackPointer() {
        // The outer f calls itself once, and the inner one calls g, which jumps back into the outer.
        String f = procedure("f") + "?bool.0 inner -> gcu.jump.1;" + SLOTS + "90 -> rf.31, 1 -> bool.0;" + call("mark")
                + "saved: ?bool.1 " + call("h") + call("f") + "inner: 80 -> rf.31;" + call("g") + "...;";
        String others = procedure("mark") + RETURN + procedure("g") + "90 -> rf.31, 1 -> bool.1;" + jump("saved");
        assertThat(backtrace(load("100 -> rf.31;" + call("f") + "...;" + f + others + procedure("h") + FAIL)))
                .containsExactly("h", "f", "main");
    }

    @Test
    void aStackWithoutEndHasAShortBacktrace() {
        Simulator endless = load(call("f") + procedure("f") + call("g") + procedure("g") + call("f") + "...;");
        assertThat(backtrace(endless.maxCycles(5L * CallStack.MAX_DEPTH)))
                .hasSizeLessThan(40)
                .contains("main", "... and 524288 frames in the middle that were not kept")
                .anyMatch(line -> line.matches("\\.\\.\\. \\d+ more frames"));
        assertThat(backtrace(
                        load(call("f") + procedure("f") + call("f") + "...;").maxCycles(402)))
                .containsExactly("f", "f", "... the same call, 99 deep", "main");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0})
    void aMeasurementCoversTheCallsAndTheirCallees(int translateAfter) {
        Simulator simulator = load("1 -> alu0.add.1; again:" + call("g") + call("f") + jump("again") + procedure("f")
                + "1 -> alu1.add.1;" + jump("g") + procedure("g") + RETURN);
        Measurement measurement = new Measurement(new Measure("f", 3), program);
        CallTree tree = new CallTree();

        SimulationResult result = simulator
                .translateAfter(translateAfter)
                .measure(measurement)
                .recordCalls(tree)
                .profile(true)
                .run();

        assertThat(result.cycles()).isEqualTo(27);
        assertThat(measurement.report()).isEqualTo("calls: 3\ncycles per call: 9.0 (9 to 9)\nwhole run: 72\n");
        assertThat(result.profile().procedures())
                .containsExactly(new Profile.Count("f", 15), new Profile.Count("g", 12));
        assertThat(result.profile().units()).contains(new Profile.Count("alu0", 0), new Profile.Count("alu1", 3));
        assertThat(tree.roots().get(0).cycles()).isEqualTo(27);
        assertThat(tree.calls()).isEqualTo(Map.of(new CallTree.Edge(5, 13), 3L, new CallTree.Edge(14, 18), 3L));
    }

    @Test
    void whatCannotBeMeasuredIsRefusedByName() {
        Simulator simulator = load(RETURN + procedure("f") + RETURN);
        assertThatThrownBy(() -> new Measurement(new Measure("g", 0), program)).hasMessageContaining("measure 'g'");
        assertThatThrownBy(simulator.measure(new Measurement(new Measure("f", 0), program))::run)
                .hasMessage("cannot measure 'f': the run never called it");
    }

    @Test
    void recursionDoesNotDeepenTheCallTree() {
        CallTree tree = new CallTree();
        Simulator simulator = load(call("f") + procedure("f") + call("f") + "...;");

        SimulationException stop = catchThrowableOfType(
                SimulationException.class,
                simulator.recordCalls(tree).profile(true).maxCycles(4002)::run);

        CallTree.Context recursive =
                tree.roots().get(0).callees().get(0).callees().get(0);
        assertThat(recursive.callees()).isEmpty();
        assertThat(recursive.executions()).isEqualTo(Map.of(4, 999L, 5, 999L, 6, 998L, 7, 998L));
        assertThat(stop.profile().cycles())
                .isEqualTo(tree.roots().get(0).cycles())
                .isEqualTo(4002);
    }
}
