package convoy.common.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssemblyTextTest {
    private static AssemblyText inline(String text) {
        return new AssemblyText("f", text);
    }

    @Test
    void symbolsAreToldFromMnemonicsRegistersAndStrings() {
        AssemblyText text =
                inline("again: add $$limit, %rax; call add@PLT\n.set twin, add\n.ascii \"add\"\njmp 1f ${0:b}");
        assertThat(text.symbols()).containsExactly("add", "again", "limit", "twin");
        assertThat(text.definitions()).containsExactly("again", "twin");
        assertThat(text.withSymbolsRenamed(Map.of("add", "add.2")))
                .isEqualTo("again: add $$limit, %rax; call add.2@PLT\n.set twin, add.2\n.ascii \"add\"\njmp 1f ${0:b}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".incbin \"x\"",
                "nop; .INCLUDE\"x\"",
                "a:.incbin/**/\"x\"",
                ".macro m a\n.inc\\a\n.endm",
                ".irpc c,n\n.incbi\\c\n.endr",
                ".inc$(bin$|bin$) \"x\"",
                ".in${0:V}ude \"x\"",
                ".rept 1\n.inc\\()bin \"x\"\n.endr",
                ".rep 1\n.\\()\\()include \"x\"\n.endr",
                ".$0"
            })
    void everyWayToReadAFileIsNoticed(String text) {
        assertThat(inline(text).unsafeDirective()).isPresent();
    }

    @Test
    void ordinaryAssemblyIsNot() {
        assertThat(inline(
                                ".Lloop${:uid}: incl $0\n.p2align 4\n.rept 2\nadd ${1}.4s, .printer\n.endr\n.ascii \"end.\\n\"")
                        .unsafeDirective())
                .isEmpty();
    }

    @Test
    void norMayASymbolSpellTheDirective() {
        String ir =
                "@.incbin = global i8 0\ndefine void @f() {\n call void asm \"${0:c} \\22x\\22\", \"i\"(ptr @.incbin)\n ret void\n}";
        try (LlvmModule module = LlvmModule.parse("m", ir.getBytes(StandardCharsets.UTF_8))) {
            assertThat(new AssemblyEditor(module).reasonToRefuse())
                    .get()
                    .asString()
                    .startsWith("the name of a symbol uses .incbin");
        }
    }
}
