package convoy.common.llvm;

import convoy.common.ConvoyException;
import convoy.common.CrashTrail;
import convoy.common.job.NativeTarget;
import convoy.common.job.OptimizationLevel;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMPassBuilderOptionsRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTargetMachineRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** LLVM's optimizer and code generator for a native target. Only one thread may use it at a time. */
public final class TargetMachine implements AutoCloseable {
    private static final String CPU = "target-cpu";
    private static final String FEATURES = "target-features";
    private static final Set<String> DEFAULT_CPUS = Set.of("", "generic", "x86-64");
    private static final String CODE_MODEL = "Code Model";

    /** By the values of that flag. */
    private static final int[] CODE_MODELS = {
        LLVM.LLVMCodeModelTiny,
        LLVM.LLVMCodeModelSmall,
        LLVM.LLVMCodeModelKernel,
        LLVM.LLVMCodeModelMedium,
        LLVM.LLVMCodeModelLarge
    };

    static {
        LLVM.LLVMInitializeX86TargetInfo();
        LLVM.LLVMInitializeX86Target();
        LLVM.LLVMInitializeX86TargetMC();
        LLVM.LLVMInitializeX86AsmPrinter();
        LLVM.LLVMInitializeX86AsmParser();
        LLVM.LLVMInitializeAArch64TargetInfo();
        LLVM.LLVMInitializeAArch64Target();
        LLVM.LLVMInitializeAArch64TargetMC();
        LLVM.LLVMInitializeAArch64AsmPrinter();
        LLVM.LLVMInitializeAArch64AsmParser();
    }

    private final NativeTarget target;
    private final OptimizationLevel level;
    private final String triple;
    private final LLVMTargetMachineRef ref;

    public TargetMachine(NativeTarget target, OptimizationLevel level) {
        this(target, level, LLVM.LLVMCodeModelDefault);
    }

    /** With the code model that the module was compiled for. */
    public TargetMachine(NativeTarget target, OptimizationLevel level, LlvmModule module) {
        this(target, level, codeModel(module));
    }

    private static int codeModel(LlvmModule module) {
        LLVMMetadataRef flag = LLVM.LLVMGetModuleFlag(module.ref(), CODE_MODEL, CODE_MODEL.length());
        if (flag == null) {
            return LLVM.LLVMCodeModelDefault;
        }
        LLVMValueRef value = LLVM.LLVMMetadataAsValue(module.context().ref(), flag);
        LLVMValueRef number = LLVM.LLVMGetMetadataKind(flag) == LLVM.LLVMConstantAsMetadataMetadataKind
                ? LLVM.LLVMIsAConstantInt(LLVM.LLVMGetOperand(value, 0))
                : null;
        long index = number == null ? -1 : LLVM.LLVMConstIntGetZExtValue(number);
        if (index < 0 || index >= CODE_MODELS.length) {
            throw new ConvoyException(module.name() + ": its code model is not one of LLVM's");
        }
        return CODE_MODELS[(int) index];
    }

    private TargetMachine(NativeTarget target, OptimizationLevel level, int codeModel) {
        target.check();
        this.target = target;
        this.level = level;
        try (BytePointer given = NativeText.of(target.triple())) {
            this.triple = NativeText.take(LLVM.LLVMNormalizeTargetTriple(given));
        }
        boolean x86 = target.architecture() == NativeTarget.Architecture.X86_64;
        int effort =
                switch (level) {
                    case O0 -> LLVM.LLVMCodeGenLevelNone;
                    case O1 -> LLVM.LLVMCodeGenLevelLess;
                    case O2, OS -> LLVM.LLVMCodeGenLevelDefault;
                    case O3 -> LLVM.LLVMCodeGenLevelAggressive;
                };
        this.ref = LLVM.LLVMCreateTargetMachine(
                LLVM.LLVMGetTargetFromName(x86 ? "x86-64" : "aarch64"),
                triple,
                x86 ? "x86-64" : "generic",
                "",
                effort,
                target.relocation() == NativeTarget.Relocation.STATIC ? LLVM.LLVMRelocStatic : LLVM.LLVMRelocPIC,
                codeModel);
    }

    /** The target with the processor and features of this computer, as for {@code -mcpu=native}. */
    public static NativeTarget forThisProcessor(NativeTarget target) {
        if (!NativeTarget.architectureOf(System.getProperty("os.arch")).equals(Optional.of(target.architecture()))) {
            throw new ConvoyException("-mcpu=native: this computer is no " + target.triple());
        }
        String features = NativeText.take(LLVM.LLVMGetHostCPUFeatures()) + "," + target.features();
        return target.withCpu(NativeText.take(LLVM.LLVMGetHostCPUName()), features.replaceAll("^,|,$", ""));
    }

    public String triple() {
        return triple;
    }

    public String dataLayout() {
        LLVMTargetDataRef layout = LLVM.LLVMCreateTargetDataLayout(ref);
        String text = NativeText.take(LLVM.LLVMCopyStringRepOfTargetData(layout));
        LLVM.LLVMDisposeTargetData(layout);
        return text;
    }

    /** Runs a pipeline with the target's costs. A negative threshold leaves inlining to the pipeline's level. */
    public void optimize(LlvmModule module, String pipeline, int inlineThreshold, boolean unroll) {
        selectProcessor(module);
        LLVMPassBuilderOptionsRef options = LLVM.LLVMCreatePassBuilderOptions();
        LLVM.LLVMPassBuilderOptionsSetInlinerThreshold(options, inlineThreshold);
        LLVM.LLVMPassBuilderOptionsSetLoopUnrolling(options, unroll ? 1 : 0);
        // Clang turns this on above -O1; the C API leaves it off.
        LLVM.LLVMPassBuilderOptionsSetSLPVectorization(options, level == OptimizationLevel.O1 ? 0 : 1);
        module.runPasses(pipeline, ref, options);
    }

    /**
     * LLVM goes by each function's attributes, and bitcode comes with those of its own compile. What a function asks for
     * itself, as with {@code target("avx2")}, wins over the job's options.
     */
    private void selectProcessor(LlvmModule module) {
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            if (!target.cpu().isEmpty() && DEFAULT_CPUS.contains(attribute(function, CPU))) {
                setAttribute(module, function, CPU, target.cpu());
            }
            String features = attribute(function, FEATURES);
            if (!target.features().isEmpty()) {
                setAttribute(
                        module, function, FEATURES, target.features() + (features.isEmpty() ? "" : ",") + features);
            }
        }
    }

    private static String attribute(LLVMValueRef function, String name) {
        LLVMAttributeRef attribute =
                LLVM.LLVMGetStringAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, name, name.length());
        int[] length = new int[1];
        return attribute == null ? "" : NativeText.read(LLVM.LLVMGetStringAttributeValue(attribute, length), length[0]);
    }

    private static void setAttribute(LlvmModule module, LLVMValueRef function, String name, String value) {
        LLVMAttributeRef attribute =
                LLVM.LLVMCreateStringAttribute(module.context().ref(), name, name.length(), value, value.length());
        LLVM.LLVMAddAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, attribute);
    }

    /** Generates an object, which is of no use if the module's diagnostics then hold an error. */
    public byte[] emit(LlvmModule module) {
        CrashTrail.enter("partition " + module.name());
        SourcePositions.registerCalls(module);
        BytePointer message = new BytePointer((Pointer) null);
        LLVMMemoryBufferRef buffer = new LLVMMemoryBufferRef();
        if (LLVM.LLVMTargetMachineEmitToMemoryBuffer(ref, module.ref(), LLVM.LLVMObjectFile, message, buffer) != 0) {
            throw new ConvoyException(module.name() + ": " + NativeText.take(message));
        }
        byte[] object = NativeText.bytes(LLVM.LLVMGetBufferStart(buffer), LLVM.LLVMGetBufferSize(buffer));
        LLVM.LLVMDisposeMemoryBuffer(buffer);
        return object;
    }

    @Override
    public void close() {
        LLVM.LLVMDisposeTargetMachine(ref);
    }
}
