package convoy.common.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backquote stands for a double quote. */
class ClobbersTest {
    private static String rewritten(String source) {
        return new String(Clobbers.withoutMachineNames(source.replace('`', '"').getBytes(UTF_8)), UTF_8)
                .replace('"', '`');
    }

    @Test
    void onlyClobbersChange() {
        assertThat(rewritten("asm volatile(`a:(;` : `=r`(c ? n::x : y) : `r`(f(`RF.1`, ':')) : `RF.1`, `memory`);"))
                .isEqualTo("asm volatile(`a:(;` : `=r`(c ? n::x : y) : `r`(f(`RF.1`, ':')) : `cc`, `memory`);");
        assertThat(rewritten("int n = 1'0; __asm__\n# 7 `a(.c`\n(R`x(:`\n)x` ::: `RF.` `2`, `alu.in`); char c = 'x';"))
                .isEqualTo("int n = 1'0; __asm__\n# 7 `a(.c`\n(R`x(:`\n)x` ::: `cc` , `cc`); char c = 'x';");
    }

    @Test
    void theRegisterOfALocalVariableBecomesAnAnnotation() {
        assertThat(
                        rewritten(
                                "void f(register int n) { g() asm(`h`); register int a[] = {1}, b asm\n(`RF.1`); asm(`ADD`); }"))
                .endsWith("\nvoid f(register int n) { g() asm(`h`); register int a[] = {1},"
                        + " b __attribute__((annotate\n(`convoy.register=``RF.1`))); asm(`ADD`); }");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "puts(`asm(\\`\\` ::: \\`RF.1\\`) é`);",
                "f(a ? b ? c ? 1 : 2 : 3 : `RF.1`);",
                "my_asm(a ? b ? c ? 1 : 2 : 3 : `RF.1`);",
                "register int x asm(`RF.1`);",
                "))) asm(` ::: '"
            })
    void otherTextStays(String source) {
        assertThat(rewritten(source)).isEqualTo(source);
    }

    @Test
    void aLongLiteralNeedsNoDeepStack() {
        String source = "char *s = `" + "\\n.".repeat(300_000) + "`;";
        assertThat(rewritten(source)).isEqualTo(source);
    }
}
