package convoy.common.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnusedTypeInfoTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            getelementptr ptr, ptr %table, i32 1                | false
            getelementptr i32, ptr %table, i32 -1               | false
            getelementptr ptr, ptr %table, i32 -1               | true
            getelementptr i8, ptr %table, i32 -4                | true
            load ptr, ptr getelementptr (i8, ptr @_ZTV1A, i32 4) | true
            """)
    void aTableKeepsItsTypeOnlyIfTypeidMayReadIt(String instruction, boolean kept) {
        String text = """
                target datalayout = "e-p:32:32"
                @_ZTI1A = constant i32 0
                @_ZTV1A = constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr @_ZTI1A, ptr @f] }
                define ptr @f(ptr %table) {
                  %result = INSTRUCTION
                  ret ptr %result
                }
                """.replace("INSTRUCTION", instruction);

        try (LlvmModule module = LlvmModule.parse("test", text.getBytes(UTF_8))) {
            UnusedTypeInfo.drop(module);

            assertThat(module.toText()).contains("[ptr null, ptr " + (kept ? "@_ZTI1A" : "null") + ", ptr @f]");
        }
    }
}
