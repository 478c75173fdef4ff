package convoy.common.job;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.ContentKey;
import convoy.common.profile.ExecutionProfile;
import convoy.common.sim.Measure;
import convoy.common.store.BlobRef;
import convoy.common.store.BlobStore;
import convoy.common.store.MemoryBlobStore;
import java.util.Base64;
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
        return Task.Compile.of("label", code, CODE, machine, options, size).key();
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
                        key(CODE, MACHINE, OPTIONS.forTraining(), SIZE),
                        key(CODE, MACHINE, OPTIONS.withProfile(new ExecutionProfile(1, List.of())), SIZE),
                        key(CODE, MACHINE, OPTIONS.withProfile(new ExecutionProfile(2, List.of())), SIZE),
                        key(CODE, MACHINE, OPTIONS.with(CodeOptions.Product.OPTIMIZED_BITCODE), SIZE),
                        key(CODE, MACHINE, OPTIONS.without(List.of(CodeOptions.Step.INLINING)), SIZE),
                        key(CODE, MACHINE, OPTIONS.without(List.of(CodeOptions.Step.LOAD_PRE)), SIZE)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aSimulationDependsOnTheProgramTheMachineAndTheLimit() {
        assertThat(Stream.of(
                                Task.Simulate.of(CODE, CODE, MACHINE, 1, null, null),
                                Task.Simulate.of(CODE, CODE, MACHINE, 2, null, null),
                                Task.Simulate.of(CODE, CODE, MACHINE, 1, null, CODE),
                                Task.Simulate.of(CODE, CODE, MACHINE, 1, new Measure("f", 0), null),
                                Task.Simulate.of(CODE, CODE, MACHINE, 1, new Measure("f", 1), null),
                                Task.Simulate.of(CODE, CODE, MACHINE, 1, new Measure("g", 0), null),
                                Task.Simulate.of(CODE, CODE, ContentKey.ofText("other"), 1, null, null),
                                Task.Simulate.of(BLOBS.put(new byte[] {2}), CODE, MACHINE, 1, null, null))
                        .map(Task::key))
                .doesNotHaveDuplicates();
    }

    @Test
    void neitherTheLabelNorABlobsPositionDoes() {
        BlobRef moved = new BlobRef(CODE.hash(), CODE.size(), "elsewhere");

        assertThat(Task.Compile.of("other", moved, moved, MACHINE, OPTIONS, SIZE)
                        .key())
                .isEqualTo(key(CODE, MACHINE, OPTIONS, SIZE));
    }

    /** Release 0.1.0 wrote these bytes. */
    @Test
    void bothKindsOfTheFirstReleaseStillOpen() {
        ContentKey key = new ContentKey("07");
        BlobRef input = new BlobRef(new ContentKey("01"), 2, "3");
        BlobRef machine = new BlobRef(new ContentKey("04"), 5, "6");

        assertThat(decode("Q1YBFwcMAQEDMDcCBW1haW4NAwwBAwMwMQQEAjMNAwwBBQMwNAoGAjYOCAcDTzMCAQEAAQEIB09CSkVDVBYCEBIA"))
                .isEqualTo(new Task.Compile(key, "main", input, machine, OPTIONS, new CodeModel(8, 9)));
        assertThat(decode("Q1YBFwcMAQEDMDcCD3RoZSBzaW11bGF0aW9uDQMMAQMDMDEEBAIzDQMMAQUDMDQKBgI2DggHA08wAgEBAAEBCAdPQkpF"
                        + "Q1QWAgAA0A8="))
                .isEqualTo(new Task.Simulate(key, input, machine, 1000, null, null));
    }

    private static Task decode(String base64) {
        return JobCodec.decode(Base64.getDecoder().decode(base64), Task.class);
    }

    @Test
    void bothKindsComeBackEqual() {
        assertThat(List.of(
                        Task.Compile.of("label", CODE, CODE, MACHINE, OPTIONS, SIZE),
                        Task.Simulate.of(CODE, CODE, MACHINE, 5, new Measure("f", 3), null)))
                .allSatisfy(task -> assertThat(JobCodec.decode(JobCodec.encode(task), Task.class))
                        .isEqualTo(task));
    }

    @Test
    void everyPartOfANativeTargetChangesItsKey() {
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
