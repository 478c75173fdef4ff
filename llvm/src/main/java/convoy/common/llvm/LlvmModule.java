package convoy.common.llvm;

import convoy.common.ConvoyException;
import convoy.common.CrashTrail;
import convoy.common.job.Diagnostic;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMErrorRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMPassBuilderOptionsRef;
import org.bytedeco.llvm.LLVM.LLVMTargetMachineRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** A module of LLVM IR in a context of its own. Only one thread may use it at a time. */
public final class LlvmModule implements AutoCloseable {
    private final String name;
    private final LlvmContext context;
    private final LLVMModuleRef ref;
    private boolean closed;

    private LlvmModule(String name, LlvmContext context, LLVMModuleRef ref) {
        this.name = name;
        this.context = context;
        this.ref = ref;
    }

    /** Reads bitcode or IR text. The name is for messages. */
    public static LlvmModule parse(String name, byte[] bitcodeOrText) {
        return open(name, context -> read(context, name, bitcodeOrText));
    }

    /** The data layout of bitcode or IR text, which is empty if it has none. Function bodies in bitcode stay unread. */
    public static String dataLayoutOf(String name, byte[] bitcodeOrText) {
        try (LlvmModule host = empty(name)) {
            boolean bitcode = bitcodeOrText.length > 1 && bitcodeOrText[0] == 'B' && bitcodeOrText[1] == 'C';
            return new ModuleEditor(
                            bitcode
                                    ? host.parseSiblingLazily(name, bitcodeOrText)
                                    : host.parseSibling(name, bitcodeOrText))
                    .dataLayout();
        }
    }

    public static LlvmModule empty(String name) {
        return open(name, context -> LLVM.LLVMModuleCreateWithNameInContext(name, context.ref()));
    }

    /** An empty module in this one's context, which it can {@link #absorb}. Siblings are closed together. */
    public LlvmModule emptySibling() {
        return new LlvmModule(name, context, LLVM.LLVMModuleCreateWithNameInContext(name, context.ref()));
    }

    /** Reads a module into this one's context. */
    public LlvmModule parseSibling(String siblingName, byte[] bitcodeOrText) {
        return new LlvmModule(siblingName, context, read(context, siblingName, bitcodeOrText));
    }

    /** Leaves function bodies unread until the module is absorbed. */
    LlvmModule parseSiblingLazily(String siblingName, byte[] bitcode) {
        LLVMModuleRef module = new LLVMModuleRef();
        if (LLVM.LLVMGetBitcodeModuleInContext2(context.ref(), buffer(siblingName, bitcode), module) != 0) {
            context.check(siblingName);
            throw new ConvoyException(siblingName + ": not valid LLVM bitcode");
        }
        return new LlvmModule(siblingName, context, module);
    }

    /** Links a sibling into this module, which destroys the sibling. */
    public void absorb(LlvmModule sibling) {
        LLVMModuleRef source = sibling.ref();
        sibling.closed = true;
        boolean failed = LLVM.LLVMLinkModules2(ref(), source) != 0;
        context.check(sibling.name);
        if (failed) {
            throw new ConvoyException(sibling.name + ": cannot be linked");
        }
    }

    private static LlvmModule open(String name, java.util.function.Function<LlvmContext, LLVMModuleRef> reader) {
        LlvmContext context = new LlvmContext();
        try {
            return new LlvmModule(name, context, reader.apply(context));
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    private static LLVMModuleRef read(LlvmContext context, String name, byte[] bitcodeOrText) {
        LLVMModuleRef module = new LLVMModuleRef();
        BytePointer message = new BytePointer((Pointer) null);
        if (LLVM.LLVMParseIRInContext(context.ref(), buffer(name, bitcodeOrText), module, message) != 0) {
            String cause = NativeText.take(message).lines().findFirst().orElse("");
            throw new ConvoyException(name + ": not valid LLVM bitcode or IR: " + cause.replace("error: ", ""));
        }
        return module;
    }

    private static LLVMMemoryBufferRef buffer(String name, byte[] content) {
        try (BytePointer bytes = new BytePointer(content.length + 1L);
                BytePointer label = NativeText.of(name)) {
            bytes.put(content);
            return LLVM.LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, content.length, label);
        }
    }

    public String name() {
        return name;
    }

    /** Runs a pipeline in the syntax of {@code opt -passes}. */
    public void runPasses(String pipeline) {
        runPasses(pipeline, LLVM.LLVMCreatePassBuilderOptions());
    }

    /** Runs function passes on one function, if the module has it. */
    void runPassesOn(String function, String pipeline) {
        LLVMValueRef found = new Globals(ref()).find(function);
        if (found != null) {
            LLVMPassBuilderOptionsRef options = LLVM.LLVMCreatePassBuilderOptions();
            finish(pipeline, LLVM.LLVMRunPassesOnFunction(found, pipeline, null, options), options);
        }
    }

    /** Disposes of the options. */
    void runPasses(String pipeline, LLVMPassBuilderOptionsRef options) {
        runPasses(pipeline, null, options);
    }

    void runPasses(String pipeline, @Nullable LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options) {
        LLVM.LLVMPassBuilderOptionsSetDebugLogging(options, CrashTrail.IS_ON ? 1 : 0);
        finish(pipeline, LLVM.LLVMRunPasses(ref(), pipeline, machine, options), options);
    }

    private void finish(String pipeline, @Nullable LLVMErrorRef error, LLVMPassBuilderOptionsRef options) {
        LLVM.LLVMDisposePassBuilderOptions(options);
        if (error != null) {
            BytePointer message = LLVM.LLVMGetErrorMessage(error);
            String text = message.getString(StandardCharsets.UTF_8);
            LLVM.LLVMDisposeErrorMessage(message);
            throw new IllegalArgumentException("cannot run the passes " + pipeline + ": " + text);
        }
        context.check(name);
    }

    /** Throws if the IR is not well formed. */
    public void verify() {
        BytePointer message = new BytePointer((Pointer) null);
        boolean broken = LLVM.LLVMVerifyModule(ref(), LLVM.LLVMReturnStatusAction, message) != 0;
        String text = NativeText.take(message);
        if (broken) {
            throw new ConvoyException(name + ": invalid LLVM IR: " + text.strip());
        }
    }

    /** Returns the diagnostics that LLVM gave since the last call. */
    public List<Diagnostic> takeDiagnostics() {
        return context.takeDiagnostics();
    }

    public byte[] toBitcode() {
        LLVMMemoryBufferRef buffer = LLVM.LLVMWriteBitcodeToMemoryBuffer(ref());
        byte[] bitcode = NativeText.bytes(LLVM.LLVMGetBufferStart(buffer), LLVM.LLVMGetBufferSize(buffer));
        LLVM.LLVMDisposeMemoryBuffer(buffer);
        return bitcode;
    }

    public boolean hasDebugInformation() {
        return LLVM.LLVMGetNamedMetadataNumOperands(ref(), "llvm.dbg.cu") > 0;
    }

    public String toText() {
        return NativeText.take(LLVM.LLVMPrintModuleToString(ref()));
    }

    LLVMModuleRef ref() {
        if (closed) {
            throw new IllegalStateException(name + " is closed");
        }
        return ref;
    }

    LlvmContext context() {
        return context;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            // A context frees the modules in it.
            context.close();
        }
    }
}
