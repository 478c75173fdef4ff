package convoy.coordinator.link;

import static convoy.coordinator.Programs.link;
import static convoy.coordinator.Programs.linkToText;
import static convoy.coordinator.Programs.module;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.frontend.Abi;
import convoy.common.job.Job;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Symbol;
import convoy.coordinator.library.LibraryMember;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkerTest {
    private static final Job.Module MAIN =
            module("src/main.c", "declare i32 @f()\ndefine i32 @main() {\n %v = call i32 @f()\n ret i32 %v\n}");

    private static Job.Module defining(String name, String linkage, int value) {
        return module(name, "define " + linkage + " i32 @f() { ret i32 " + value + " }");
    }

    @Test
    void internalizesAndDropsDeadCode() throws InterruptedException {
        String text =
                linkToText(MAIN, module("f.c", "define i32 @f() { ret i32 7 }\ndefine void @dead() { ret void }"));

        assertThat(text)
                .contains("define internal i32 @main", "define internal i32 @f")
                .doesNotContain("@dead");
        assertThat(text).containsPattern("define (dso_local )?void @_start");
    }

    @Test
    void aDuplicateNamesBothFiles() {
        assertThatThrownBy(() -> link(MAIN, defining("a.c", "", 1), defining("b.c", "", 2)))
                .hasMessage("duplicate symbol 'f': defined in a.c and again in b.c");
    }

    @Test
    void aStrongDefinitionBeatsAWeakOne() throws InterruptedException {
        assertThat(linkToText(MAIN, defining("a.c", "weak", 111), defining("b.c", "", 222)))
                .contains("ret i32 222")
                .doesNotContain("ret i32 111");
    }

    @Test
    void aLinkOnceDefinitionServesALaterFile() throws InterruptedException {
        assertThat(linkToText(defining("a.cpp", "linkonce_odr", 111), MAIN)).contains("ret i32 111");
    }

    @Test
    void onlyNeededArchiveMembersJoin() throws InterruptedException {
        Job.Module needed = new Job.Module("l.a(f.o)", defining("", "", 111).bitcode(), true);
        Job.Module rival = new Job.Module("l.a(g.o)", defining("", "", 222).bitcode(), true);

        assertThat(linkToText(needed, rival, MAIN)).contains("ret i32 111").doesNotContain("ret i32 222");
    }

    @Test
    void localsAreNamedAfterTheirFileWhereverItLies() throws InterruptedException {
        String ir = "@count = internal global i32 3\ndefine i32 @f() {\n %v = load i32, ptr @count\n ret i32 %v\n}";

        assertThat(linkToText(MAIN, module("/a/b/counter.c", ir)))
                .contains("@count.in.counter =")
                .isEqualTo(linkToText(MAIN, module("counter.c", ir)));
    }

    @Test
    void theOtherByteOrderIsRefusedNamingBoth() {
        assertThatThrownBy(() -> link(module("big.bc", "target datalayout = \"E-p:32:32\"")))
                .hasMessageContaining("big.bc is big-endian, but the machine m.adf is little-endian");
    }

    @Test
    void theOtherAbiIsRefused() {
        String layout = "target datalayout = \"" + Abi.LITTLE_32_WIDE.dataLayout() + "\"";

        assertThatThrownBy(() -> link(module("wide.o", layout)))
                .hasMessageContaining("wide.o was compiled with --abi=c99");
    }

    @Test
    void constructorsRunByPriority() throws InterruptedException {
        String text = linkToText(MAIN, module("c.c", """
                @llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [
                    {i32, ptr, ptr} {i32 200, ptr @late, ptr null}, {i32, ptr, ptr} {i32 101, ptr @early, ptr null}]
                define void @late() { ret void }
                define void @early() { ret void }"""));

        assertThat(text)
                .containsSubsequence("call void @early()", "call void @late()")
                .doesNotContain("global_ctors");
    }

    @Test
    void aProgramsOwnLibraryFunctionSurvivesForCallsThatLoweringAdds() throws InterruptedException {
        LinkedProgram program = link(MAIN, module("mul.c", "define i32 @__mulsi3(i32 %a, i32 %b) { ret i32 0 }"));
        program.module().close();

        assertThat(Symbol.names(program.symbols(), Symbol.Linkage.STRONG)).contains("__mulsi3");
        assertThat(program.library().definer("__mulsi3")).isEmpty();
    }

    @Test
    void anUnresolvedWeakReferenceIsNull() throws InterruptedException {
        String ir = "declare extern_weak void @hook()\ndefine ptr @main() { ret ptr @hook }";

        assertThat(linkToText(module("m.c", ir))).contains("ret ptr null");
    }

    @Test
    void tinyLibraryFunctionsCanBeInlined() throws InterruptedException {
        String ir = "declare i32 @putchar(i32)\ndefine i32 @main() {\n %v = call i32 @putchar(i32 65)\n ret i32 %v\n}";
        try (LlvmModule module = link(module("m.c", ir)).module()) {
            module.runPasses("default<O2>");

            assertThat(module.toText()).contains("STDOUT").doesNotContain("@putchar");
        }
    }

    @Test
    void floatFormattingIsLinkedOnlyIfAFloatIsPassed() throws InterruptedException {
        assertThat(membersForPrinting("i32 1")).noneMatch(name -> name.contains("format_float.c"));
        assertThat(membersForPrinting("float 1.0")).anyMatch(name -> name.contains("format_float.c"));
    }

    private static List<String> membersForPrinting(String argument) throws InterruptedException {
        LinkedProgram program = link(module(
                "m.c",
                "declare i32 @printf(ptr, ...)\ndefine i32 @main() {\n" + " %v = call i32 (ptr, ...) @printf(ptr null, "
                        + argument + ")\n ret i32 %v\n}"));
        program.module().close();
        return program.likelyMembers().stream().map(LibraryMember::name).toList();
    }
}
