package convoy.common.profile;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.profile.ExecutionProfile.Branch;
import convoy.common.profile.ExecutionProfile.Function;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProfileMatcherTest {
    private static final Origin MAIN = new Origin("main", 1);
    private static final Origin CLAMP = new Origin("clamp", 2);
    private static final Origin UNUSED = new Origin("unused", 3);
    private static final BranchSite INLINED = new BranchSite(CLAMP, 0, 10, 2);
    private static final BranchSite MADE_UP = new BranchSite(MAIN, BranchSite.MADE_UP, 10, 2);
    private static final ExecutionProfile PROFILE = new ExecutionProfile(
            1000,
            List.of(
                    new Function(
                            "main",
                            MAIN,
                            1,
                            List.of(
                                    new Branch(INLINED, List.of(9L, 1L)),
                                    new Branch(MADE_UP, List.of(3L, 4L)),
                                    new Branch(INLINED, List.of(0L, 20L)))),
                    new Function("clamp", CLAMP, 0, List.of(new Branch(INLINED, List.of(0L, 0L)))),
                    new Function("unused", UNUSED, 0, List.of())));

    private final ProfileMatcher matcher = new ProfileMatcher(PROFILE);

    @Test
    void eachInlinedCopyKeepsItsOwnCounts() {
        assertThat(matcher.counts("main", List.of(INLINED, MADE_UP, INLINED)))
                .containsExactly(List.of(9L, 1L), List.of(3L, 4L), List.of(0L, 20L));
    }

    @Test
    void codeThatIsInlinedInAnotherWayGetsTheCountsOfAllCopies() {
        assertThat(matcher.counts("main", List.of(INLINED, MADE_UP, MADE_UP)))
                .containsExactly(List.of(9L, 21L), List.of(), List.of());
        assertThat(matcher.counts("clamp", List.of(INLINED))).containsExactly(List.of(9L, 21L));
    }

    @Test
    void aBranchThatTestsSomethingElseOrWasEditedGetsNone() {
        Origin edited = new Origin("clamp", 99);

        assertThat(matcher.counts("main", List.of(new BranchSite(CLAMP, 0, 11, 2), new BranchSite(edited, 0, 10, 2))))
                .containsExactly(List.of(), List.of());
        assertThat(matcher.changed(List.of(MAIN, edited, new Origin("added", 1), new Origin("unused", 99, true))))
                .containsExactly("clamp");
    }

    @Test
    void onlyAFunctionThatRanNowhereIsCold() {
        assertThat(matcher.calls("unused", UNUSED)).hasValue(0);
        assertThat(matcher.calls("unused", new Origin("unused", 99))).isEmpty();
        assertThat(matcher.calls("clamp", CLAMP)).isEmpty();
    }

    @Test
    void aPartitionGetsOnlyWhatBearsOnItsFunctions() {
        assertThat(PROFILE.about(Set.of("clamp")).functions())
                .extracting(Function::name)
                .containsExactly("main", "clamp");
    }
}
