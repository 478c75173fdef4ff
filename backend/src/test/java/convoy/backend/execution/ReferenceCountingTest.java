package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ObjcArc;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Objective-C ARC bitcode, against a runtime that counts and traces its calls. */
class ReferenceCountingTest {
    /** R retains a result and C claims one; S and A are the calls that contraction fuses. */
    private static final String TRACE = """
            naRu- retained: 0 live, 0 pooled
            naC claimed: 0 live, 0 pooled
            naR- returned: 0 live, 0 pooled
            naRu- normal edge: 0 live, 0 pooled
            nu- other edge: 0 live, 0 pooled
            nSAR-- fused: 0 live, 0 pooled
            nRR--- recursive: 0 live, 0 pooled
            naRu- inlined: 0 live, 0 pooled
            """;

    @ParameterizedTest
    @CsvSource({"-O0, 1", "-O3, 1", "-Os, 4"})
    void theCountsBalance(String level, String partitions) throws InterruptedException {
        String runtime = Build.SOURCES.resolve("counting-runtime.c").toString();
        assertThat(Build.of(Build.example("dsp"), "reference-counting.ll", runtime, level, "--partitions", partitions)
                        .output())
                .isEqualTo(TRACE);
    }

    /** The native code generator keeps invokes, so the IR itself must be right. */
    @Test
    void theRetainOfAnInvokeHasTheNormalEdgeToItself() throws IOException {
        try (LlvmModule module =
                LlvmModule.parse("test", Files.readAllBytes(Build.SOURCES.resolve("reference-counting.ll")))) {
            ObjcArc.expandBundles(module);
            module.verify();
            assertThat(module.toText())
                    .doesNotContain("attachedcall")
                    .containsPattern(
                            "(%\\w+) = invoke ptr @make\\(\\)\\s+to label %(\\S+) unwind label %pad\\s+\\2: +; preds = %call\\s+"
                                    + "%\\w+ = call ptr @llvm.objc.retainAutoreleasedReturnValue\\(ptr \\1\\).*\\s+br label %join");
        }
    }
}
