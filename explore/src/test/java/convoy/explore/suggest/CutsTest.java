package convoy.explore.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.measure.DataFlow;
import java.util.List;
import org.junit.jupiter.api.Test;

class CutsTest {
    private final Code code = new Code();
    private final int x = code.input();
    private final int y = code.input();

    private static List<String> formulas(DataFlow.Block block) {
        return Cuts.of(block).stream()
                .map(found -> Formula.of(
                        Candidate.fused(found.graph(), 32).operations().get(0)))
                .toList();
    }

    @Test
    void aConstantIsWiredInOrIsAnInput() {
        int sum = code.step("add", code.step("shl", x, code.number(3)), y);

        assertThat(formulas(code.block(sum))).containsExactlyInAnyOrder("a << 3", "a + (b << 3)", "a + (b << c)");
    }

    @Test
    void pathsThatMeetAgainNeedOneInput() {
        int mixed = code.step("shru", x, code.number(3));
        for (int distance : List.of(7, 18)) {
            int rotated = code.step(
                    "ior",
                    code.step("shru", x, code.number(distance)),
                    code.step("shl", x, code.number(32 - distance)));
            mixed = code.step("xor", mixed, rotated);
        }

        assertThat(Cuts.of(code.block(mixed)))
                .anyMatch(found -> found.inner().length == 9 && found.graph().inputs() == 1);
    }

    @Test
    void aLoadJoinsItsUserUnlessItIsSharedOrAStoreLiesBetween() {
        int free = code.step("eq", code.step("ldu8", x), y);
        int shared = code.step("ld16", x);
        int overwritten = code.step("ld32", x);
        int first = code.step("xor", shared, y);
        code.step("st32", y, x);
        int second = code.step("xor", overwritten, y);

        assertThat(formulas(code.block(free, shared, first, second))).containsExactly("a == ldu8(b)");
    }

    @Test
    void noGraphHasMoreThanOneAccessOrFourInputs() {
        int sum = code.step("ld32", code.step("ld32", x));
        for (int i = 0; i < 30; i++) {
            sum = code.step("add", sum, code.input());
        }

        assertThat(Cuts.of(code.block(sum)))
                .anyMatch(found -> found.graph().inputs() == 4)
                .allMatch(found -> found.graph().inputs() <= 4);
        assertThat(formulas(code.block())).noneMatch(formula -> formula.contains("ld32(ld32"));
    }
}
