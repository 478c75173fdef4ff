package convoy.common.job;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ContentKey;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.MemoryBlobStore;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TaskTest {
    private static final BlobStore BLOBS = new MemoryBlobStore();
    private static final BlobRef CODE = BLOBS.put(new byte[] {1});
    private static final ContentKey MACHINE = ContentKey.ofText("machine");
    private static final CodeOptions OPTIONS = CodeOptions.of(OptimizationLevel.O3);
    private static final CodeModel SIZE = new CodeModel(8, 8);

    private static ContentKey key(BlobRef code, ContentKey machine, CodeOptions options, CodeModel size) {
        return Task.of("label", code, CODE, machine, options, size).key();
    }

    @Test
    void everythingThatDecidesTheObjectChangesTheKey() {
        int unset = CodeOptions.DEFAULT;
        assertThat(List.of(
                        key(CODE, MACHINE, OPTIONS, SIZE),
                        key(BLOBS.put(new byte[] {2}), MACHINE, OPTIONS, SIZE),
                        key(CODE, ContentKey.ofText("other"), OPTIONS, SIZE),
                        key(CODE, MACHINE, OPTIONS, new CodeModel(9, 8)),
                        key(CODE, MACHINE, OPTIONS, new CodeModel(8, 9)),
                        key(CODE, MACHINE, CodeOptions.of(OptimizationLevel.OS), SIZE),
                        key(CODE, MACHINE, new CodeOptions(OptimizationLevel.O3, 2, unset, unset, false), SIZE),
                        key(CODE, MACHINE, new CodeOptions(OptimizationLevel.O3, 1, 5, unset, false), SIZE),
                        key(CODE, MACHINE, new CodeOptions(OptimizationLevel.O3, 1, unset, 5, false), SIZE),
                        key(CODE, MACHINE, new CodeOptions(OptimizationLevel.O3, 1, unset, unset, true), SIZE),
                        key(CODE, MACHINE, OPTIONS.withLlvmOptions(List.of("-unroll-count=2")), SIZE),
                        key(CODE, MACHINE, OPTIONS.with(CodeOptions.Product.OPTIMIZED_BITCODE), SIZE),
                        key(CODE, MACHINE, OPTIONS.without(List.of(CodeOptions.Step.INLINING)), SIZE),
                        key(CODE, MACHINE, OPTIONS.without(List.of(CodeOptions.Step.LOAD_PRE)), SIZE)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aSimulationDependsOnTheProgramTheMachineAndTheLimit() {
        assertThat(Stream.of(
                                Task.simulation(CODE, CODE, MACHINE, 1),
                                Task.simulation(CODE, CODE, MACHINE, 2),
                                Task.simulation(CODE, CODE, ContentKey.ofText("other"), 1),
                                Task.simulation(BLOBS.put(new byte[] {2}), CODE, MACHINE, 1))
                        .map(Task::key))
                .doesNotHaveDuplicates();
    }

    @Test
    void neitherTheLabelNorABlobsPositionDoes() {
        BlobRef moved = new BlobRef(CODE.hash(), CODE.size(), "elsewhere");

        assertThat(Task.of("other", moved, moved, MACHINE, OPTIONS, SIZE).key())
                .isEqualTo(key(CODE, MACHINE, OPTIONS, SIZE));
    }

    @Test
    void soDoesEveryPartOfANativeTarget() {
        NativeTarget x86 = NativeTarget.of("x86_64");
        assertThat(Stream.of(
                                x86,
                                NativeTarget.of("aarch64"),
                                x86.withCpu("haswell", ""),
                                x86.withCpu("", "+avx"),
                                x86.with(NativeTarget.Relocation.PIC))
                        .map(target -> MachineFiles.of(target).key()))
                .doesNotHaveDuplicates();
    }
}
