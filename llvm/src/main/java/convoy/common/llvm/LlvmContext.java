package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.LLVMContextCreate;
import static org.bytedeco.llvm.global.LLVM.LLVMContextDispose;
import static org.bytedeco.llvm.global.LLVM.LLVMContextSetDiagnosticHandler;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDKindIDInContext;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticHandler;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticInfoRef;

/** An LLVM context that collects its diagnostics; by default LLVM prints an error and exits the process. */
final class LlvmContext implements AutoCloseable {
    // Making a pointer or a callback first can deadlock with another thread that is loading the library.
    static {
        LlvmTools.loadLibrary();
    }

    private static final Map<Long, LlvmContext> OPEN = new ConcurrentHashMap<>();

    /** JavaCPP has room for only a few callbacks of a type, so all contexts share one. */
    private static final Handler HANDLER = new Handler();

    private final LLVMContextRef ref = LLVMContextCreate();
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final DiagnosticReader reader = new DiagnosticReader();

    LlvmContext() {
        OPEN.put(ref.address(), this);
        LLVMContextSetDiagnosticHandler(ref, HANDLER, ref);
    }

    LLVMContextRef ref() {
        return ref;
    }

    int metadataKind(String name) {
        return LLVMGetMDKindIDInContext(ref, name, name.length());
    }

    DiagnosticReader reader() {
        return reader;
    }

    List<Diagnostic> takeDiagnostics() {
        List<Diagnostic> taken = List.copyOf(diagnostics);
        diagnostics.clear();
        return taken;
    }

    /** Throws the errors that have been collected, if there are any. */
    void check(String place) {
        List<String> errors = new ArrayList<>();
        for (Diagnostic diagnostic : diagnostics) {
            if (diagnostic.isError()) {
                errors.add((diagnostic.position().isPresent() ? "" : place + ": ") + diagnostic.message());
            }
        }
        if (!errors.isEmpty()) {
            diagnostics.removeIf(Diagnostic::isError);
            throw new ConvoyException(String.join("\n", errors));
        }
    }

    @Override
    public void close() {
        OPEN.remove(ref.address());
        LLVMContextDispose(ref);
    }

    private static final class Handler extends LLVMDiagnosticHandler {
        @Override
        public void call(LLVMDiagnosticInfoRef info, Pointer owner) {
            LlvmContext context = OPEN.get(owner.address());
            if (context != null) {
                context.reader.read(info).ifPresent(context.diagnostics::add);
            }
        }
    }
}
