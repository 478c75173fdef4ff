package convoy.worker.pending;

import convoy.common.job.CodeOptions;
import java.util.function.Consumer;
import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.llvm.LlvmModule;
import convoy.common.program.ObjectFile;
import convoy.common.job.SizeClass;
/** Stands in until the backend is there. */
public final class Backend {
    private Backend() {}
    public static void optimize(LlvmModule module, Plugin plugin, CodeOptions options) { module.verify(); }
    public static ObjectFile generate(LlvmModule module, Plugin plugin, CodeOptions options, SizeClass sizeClass, Consumer<Diagnostic> diagnostics) {
        throw new ConvoyException(module.name() + ": the backend is not connected yet");
    }
}
