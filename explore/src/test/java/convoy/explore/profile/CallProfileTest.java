package convoy.explore.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;

class CallProfileTest {
    @Test
    void linesShareTheirInstructionsAndPayForTheirEmulation() {
        CallProfile profile = Runs.ofLoop("a.c", "scale").profile();

        assertThat(profile.functions())
                .extracting(cost -> cost.function.name(), cost -> cost.total, cost -> cost.own, cost -> cost.calls())
                .containsExactly(
                        tuple("main", 1300L, 850L, 0L),
                        tuple("divide", 400L, 400L, 100L),
                        tuple("scale", 50L, 50L, 0L));
        assertThat(profile.lines.entrySet())
                .extracting(
                        line -> line.getKey().number(), line -> line.getValue().cycles, line -> line.getValue().total)
                .containsExactlyInAnyOrder(
                        tuple(1, 50L, 50L), tuple(2, 450L, 450L), tuple(3, 0L, 50L), tuple(4, 800L, 800L));
        assertThat(profile.emulation.entrySet())
                .extracting(each -> each.getKey().line().number(), each -> each.getValue().cycles)
                .containsExactly(tuple(4, 400L));
        assertThat(HotLoops.of(profile)).containsExactly(new HotLoops.Loop(0, 8, 100, 900));
    }

    @Test
    void aLoopThatIsEnteredInItsMiddleHasAllItsPasses() {
        CallProfile profile = Runs.of("""
                        :procedure main; middle -> gcu.jump.1; ...; ...; ...;
                        top: ...; middle: top -> gcu.jump.1; ...; ...; ...; ...;""", 53, (address, bus) -> null).profile();

        assertThat(HotLoops.of(profile)).containsExactly(new HotLoops.Loop(4, 8, 10, 49));
    }

    @Test
    void underMutualRecursionACycleCountsOnceForEachFunction() {
        CallProfile profile = Runs.of("""
                        :procedure main; even -> gcu.call.1; ...; ...; ...;
                        :procedure even; even: odd -> gcu.call.1; ...; ...; ...;
                        :procedure odd; odd: even -> gcu.call.1; ...; ...; ...; ...;""", 804, (address, bus) -> null).profile();

        assertThat(profile.functions())
                .extracting(cost -> cost.function.name(), cost -> cost.total, cost -> cost.own, cost -> cost.calls())
                .containsExactly(
                        tuple("main", 804L, 4L, 0L), tuple("even", 800L, 400L, 101L), tuple("odd", 796L, 400L, 100L));
        assertThat(profile.functions().get(1).callers)
                .extracting(call -> call.cycles, call -> call.count)
                .containsExactly(tuple(800L, 1L), tuple(0L, 100L));
        assertThat(HotLoops.of(profile)).isEmpty();
    }
}
