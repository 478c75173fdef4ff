package convoy.ops.cli.options;

import static java.util.Objects.requireNonNull;

import convoy.common.job.NativeTarget;
import convoy.common.llvm.TargetMachine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a native target in place of a TTA. */
final class NativeOptions {
    @Option(
            names = {"--target", "-target"},
            paramLabel = "TRIPLE",
            description = "Make native objects, for x86_64-linux-gnu or aarch64-linux-gnu.")
    private @Nullable String triple;

    @Option(names = "-mcpu", paramLabel = "NAME", description = "With --target: the processor, or native.")
    private String cpu = "";

    @Option(names = "-mattr", paramLabel = "+A,-B", description = "With --target: features to add or to avoid.")
    private List<String> features = new ArrayList<>();

    private NativeTarget.Relocation relocation = NativeTarget.Relocation.PIE;

    @Option(
            names = {"-fPIC", "-fpic"},
            description = "With --target: code for a shared library.")
    void forLibrary(boolean given) {
        relocation = NativeTarget.Relocation.PIC;
    }

    @Option(
            names = {"-fPIE", "-fpie"},
            hidden = true)
    void forProgram(boolean given) {
        relocation = NativeTarget.Relocation.PIE;
    }

    @Option(
            names = {"-fno-pic", "-fno-PIC", "-fno-pie", "-fno-PIE"},
            hidden = true)
    void forFixedAddress(boolean given) {
        relocation = NativeTarget.Relocation.STATIC;
    }

    boolean isNative() {
        return triple != null;
    }

    boolean choosesProcessor() {
        return !cpu.isEmpty() || !features.isEmpty();
    }

    NativeTarget target() {
        NativeTarget target = NativeTarget.of(requireNonNull(triple))
                .withCpu(cpu, String.join(",", features))
                .with(relocation);
        return cpu.equals("native") ? TargetMachine.forThisProcessor(target) : target;
    }
}
