package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Machine;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.Origin;
import convoy.common.profile.ProfileMatcher;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a run counts, and what the compiler makes of it. */
class ProfileTest {
    private static final Machine DSP = Build.example("dsp");
    private static final String COUNTS = "profiled-counts.c";
    private static final long MAX_CYCLES = 1_000_000;

    static Stream<Build> buildsThatShowEveryBranch() {
        Machine comparing = Sketch.with(sketch -> {
            sketch.guards = List.of();
            sketch.control += " bz bnz beq bne";
        });
        return Stream.of(
                Build.of(DSP, COUNTS).training(),
                Build.of(DSP, COUNTS, "-O0"),
                Build.of(comparing, COUNTS).training(),
                Build.of(Sketch.with(sketch -> sketch.guards = List.of()), COUNTS)
                        .training(),
                Build.of(DSP, COUNTS, "--disable-pass", "if-convert,if-convert-expansions,version-loops"),
                Build.of(
                        Sketch.with(sketch -> sketch.control += " hwloop"),
                        COUNTS,
                        "--disable-pass",
                        "if-convert,if-convert-expansions,version-loops"));
    }

    private static ExecutionProfile.Function function(ExecutionProfile profile, String name) {
        return profile.functions().stream()
                .filter(function -> function.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static List<Long> counts(ExecutionProfile profile, String function) {
        return function(profile, function).branches().get(0).counts();
    }

    @ParameterizedTest
    @MethodSource("buildsThatShowEveryBranch")
    void countsAreExact(Build build) throws InterruptedException {
        ExecutionProfile profile = build.profile();

        assertThat(profile.cycles()).isEqualTo(build.run(MAX_CYCLES).cycles());
        assertThat(function(profile, "sum").calls()).isEqualTo(100);
        assertThat(counts(profile, "choose")).containsExactly(30L, 70L);
        assertThat(counts(profile, "dispatch")).containsExactly(69L, 1L, 2L, 4L, 8L, 16L);
        assertThat(counts(profile, "walk")).containsExactly(16L, 15L);
        assertThat(counts(profile, "sum")).containsExactlyInAnyOrder(100L, 3600L);
    }

    @Test
    void theUsualBuildGivesTheTrueCountsOrNone() throws InterruptedException {
        ExecutionProfile exact = Build.of(DSP, COUNTS).training().profile();

        ExecutionProfile usual = Build.of(DSP, COUNTS).profile();

        // The step from a loop's fast version to the one for the remaining trips is not seen.
        assertThat(counts(usual, "sum").get(0)).isEqualTo(100);
        assertThat(counts(usual, "sum").get(1)).isBetween(3500L, 3600L);
        for (String name : List.of("choose", "dispatch", "find", "walk", "main")) {
            assertThat(counts(usual, name)).isIn(counts(exact, name), List.of());
        }
    }

    private static Build program(String... options) {
        return Build.of(DSP, "profiled-program.c", options);
    }

    private static Build trained(String... options) throws InterruptedException {
        return program(options).using(program(options).training().profile());
    }

    @Test
    void aHotCallIsInlinedAndAColdOneIsNot() throws InterruptedException {
        Build trained = trained();

        trained.passesItsChecks();
        assertThat(function(program().profile(), "often").calls()).isEqualTo(301);
        assertThat(function(trained.profile(), "often").calls()).isEqualTo(1);
        assertThat(function(trained.profile(), "seldom").calls()).isEqualTo(2);
    }

    @Test
    void aHotCalleeIsCopiedIntoItsCallersPartition() throws InterruptedException {
        String[] options = {"-DSMALL", "--partitions", "8"};

        assertThat(function(program(options).profile(), "often").calls()).isEqualTo(301);
        assertThat(trained(options).profile().functions())
                .noneMatch(function -> function.name().equals("often") && function.calls() > 1);
    }

    @Test
    void theTestOfAnInlinedResultGivesTheTrueCountsOrNone() throws InterruptedException {
        Build build = Build.of(DSP, "profiled-result.c");
        ExecutionProfile first = build.training().profile();
        ExecutionProfile.Branch test = function(first, "main").branches().stream()
                .filter(branch -> branch.counts().containsAll(List.of(10L, 290L)))
                .findAny()
                .orElseThrow();

        ExecutionProfile second = build.using(first).profile();

        assertThat(function(second, "accepts").calls()).isEqualTo(1);
        assertThat(new ProfileMatcher(second).counts("main", List.of(test.site())))
                .singleElement()
                .isIn(test.counts(), List.of());
        assertThat(function(build.using(second).profile(), "accepts").calls()).isEqualTo(1);
    }

    @Test
    void noinlineHolds() throws InterruptedException {
        Build trained = trained("-DHOT=__attribute__((noinline))");

        assertThat(function(trained.profile(), "often").calls()).isEqualTo(301);
    }

    @Test
    void aFunctionThatNeverRanIsKeptSmall() throws InterruptedException {
        assertThat(trained().procedure("unreached"))
                .hasSizeLessThan(program().procedure("unreached").size() / 2);
    }

    @Test
    void theDominantCaseOfASwitchIsTestedBeforeItsTable() throws InterruptedException {
        assertThat(trained().cyclesIn("dispatch")).isLessThan(program().cyclesIn("dispatch") * 9 / 10);
    }

    @Test
    void aProfileSurvivesAnEditOfAnotherFunctionAndNamesIt() throws InterruptedException {
        Build edited = program("-DEDITED").using(program().profile());

        edited.passesItsChecks();
        assertThat(edited.remarks()).singleElement().asString().contains("stale for 'other',");
        assertThat(function(edited.profile(), "often").calls()).isEqualTo(1);
    }

    @Test
    void aProfileServesAnotherMachineAndLevel() throws InterruptedException {
        ExecutionProfile foreign =
                Build.of(Build.example("minimal"), "profiled-program.c", "-O1").profile();

        Build build = program().using(foreign);

        build.passesItsChecks();
        assertThat(build.remarks()).isEmpty();
        assertThat(function(foreign, "_exit").origin().inLibrary()).isTrue();
        assertThat(function(build.profile(), "often").calls()).isEqualTo(1);
    }

    @Test
    void aStaticFunctionThatIsGoneIsNamedWithItsFile() throws InterruptedException {
        ExecutionProfile profile = new ExecutionProfile(
                1, List.of(new ExecutionProfile.Function("often.in.old", new Origin("often.in.old", 0), 1, List.of())));

        assertThat(program().using(profile).remarks()).anyMatch(text -> text.endsWith("does not have 'often' of old"));
    }

    @Test
    void anotherProgramsProfileDrawsAWarningAndDoesNoHarm() throws InterruptedException {
        Build build = program().using(Build.of(DSP, COUNTS).profile());

        build.passesItsChecks();
        assertThat(build.remarks()).anyMatch(text -> text.contains("does not have 'choose', 'find'"));
    }
}
