package convoy.worker.pending;

import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.SizeClass;
import convoy.common.llvm.LlvmModule;
import convoy.common.program.ObjectFile;
import java.util.function.Consumer;

/** Stands in until the backend is there. */
public final class Backend {
    private Backend() {}

    public static void optimize(LlvmModule module, Plugin plugin, CodeOptions options) {
        module.verify();
    }

    public static ObjectFile generate(
            LlvmModule module,
            Plugin plugin,
            CodeOptions options,
            SizeClass sizeClass,
            Consumer<Diagnostic> diagnostics) {
        throw new ConvoyException(module.name() + ": the backend is not connected yet");
    }
}
