package convoy.common.llvm;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMOperandBundleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/**
 * Objective-C's automatic reference counting. Its bitcode calls {@code llvm.objc.*} intrinsics, and marks a call whose
 * result must be retained or claimed with a {@code clang.arc.attachedcall} bundle. A module without either is left
 * alone.
 */
public final class ObjcArc {
    private static final String INTRINSIC = "llvm.objc.";
    private static final String RUNTIME = "objc_";
    private static final String BUNDLE = "clang.arc.attachedcall";
    private static final String MARKER_FLAG = "clang.arc.retainAutoreleasedReturnValueMarker";

    private static final String MARKER_COMMENT = "marker for objc_retainAutoreleaseReturnValue";

    /** What a bundle may name. */
    private static final List<String> ATTACHABLE =
            List.of("retainAutoreleasedReturnValue", "unsafeClaimAutoreleasedReturnValue");

    /** What inlining and contraction call without having been asked to. */
    private static final List<String> INTRODUCED = List.of(
            "retain",
            "release",
            "storeStrong",
            "retainAutorelease",
            "retainAutoreleaseReturnValue",
            "retainAutoreleasedReturnValue");

    private ObjcArc() {}

    /** The runtime's functions that the module may come to call, though it need not mention them yet. */
    public static Set<String> runtimeFunctions(LlvmModule module) {
        Set<String> names = new TreeSet<>();
        Globals globals = new Globals(module.ref());
        for (LLVMValueRef function : globals.functions()) {
            String name = globals.name(function);
            if (name.startsWith(INTRINSIC)) {
                names.add(RUNTIME + name.substring(INTRINSIC.length()).replace('.', '_'));
            }
        }
        ATTACHABLE.stream()
                .map(name -> RUNTIME + name)
                .filter(name -> globals.find(name) != null)
                .forEach(names::add);
        if (!names.isEmpty()) {
            INTRODUCED.forEach(name -> names.add(RUNTIME + name));
        }
        names.removeIf(name -> name.startsWith(RUNTIME + "clang_arc_"));
        return names;
    }

    /**
     * Puts the retain or claim behind each call that has one attached, for a target without exceptions: an invoke becomes a
     * call and a jump, so the new call lies on the former normal edge alone, however many others lead to the same block.
     *
     * <p>This belongs before optimization. Several of LLVM's passes overlook that a bundle uses the call's result.
     */
    public static void expandBundles(LlvmModule module) {
        Globals globals = new Globals(module.ref());
        List<LLVMValueRef> attachable = ATTACHABLE.stream()
                .flatMap(name -> Stream.of(INTRINSIC + name, RUNTIME + name))
                .flatMap(name -> Stream.ofNullable(globals.find(name)))
                .toList();
        if (attachable.isEmpty()) {
            return;
        }
        runOnEveryFunction(module, "lower-invoke");
        LLVMBuilderRef builder =
                LLVM.LLVMCreateBuilderInContext(module.context().ref());
        attachable.forEach(function -> carriers(function).forEach(call -> detach(builder, call, function)));
        LLVM.LLVMDisposeBuilder(builder);
    }

    /** Runs LLVM's contraction, which belongs after all optimization. It fuses pairs of the runtime's calls. */
    public static void contract(LlvmModule module) {
        if (usesIntrinsics(module)) {
            runOnEveryFunction(module, "objc-arc-contract");
        }
    }

    /** Contracts, and turns the intrinsics into calls of the runtime, for a backend that does not know them. */
    public static void lower(LlvmModule module) {
        if (usesIntrinsics(module)) {
            contract(module);
            eraseMarkers(module);
            // Lowering gives the runtime's function the intrinsic's linkage, which would make a definition of a copy.
            module.runPasses("elim-avail-extern,pre-isel-intrinsic-lowering,strip-dead-prototypes");
        }
    }

    /** LLVM would skip those that are marked {@code optnone}. */
    private static void runOnEveryFunction(LlvmModule module, String pass) {
        int kind = Globals.attributeKind("optnone");
        List<LLVMValueRef> marked = new Globals(module.ref())
                .functions().stream()
                        .filter(function -> Globals.hasAttribute(function, kind))
                        .toList();
        marked.forEach(
                function -> LLVM.LLVMRemoveEnumAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, kind));
        module.runPasses("function(" + pass + ")");
        LLVMAttributeRef mark = LLVM.LLVMCreateEnumAttribute(module.context().ref(), kind, 0);
        marked.forEach(function -> LLVM.LLVMAddAttributeAtIndex(function, LLVM.LLVMAttributeFunctionIndex, mark));
    }

    private static boolean usesIntrinsics(LlvmModule module) {
        Globals globals = new Globals(module.ref());
        return globals.functions().stream()
                .anyMatch(function -> LLVM.LLVMGetIntrinsicID(function) != 0
                        && globals.name(function).startsWith(INTRINSIC));
    }

    /** The calls and invokes that have the function attached. */
    private static List<LLVMValueRef> carriers(LLVMValueRef function) {
        return Bodies.users(function).stream()
                .filter(user -> Bodies.isCall(user) && function.equals(attached(user)))
                .distinct()
                .toList();
    }

    private static @Nullable LLVMValueRef attached(LLVMValueRef call) {
        LLVMValueRef function = null;
        for (int i = 0; i < LLVM.LLVMGetNumOperandBundles(call); i++) {
            LLVMOperandBundleRef bundle = LLVM.LLVMGetOperandBundleAtIndex(call, i);
            SizeTPointer length = new SizeTPointer(1);
            if (NativeText.read(LLVM.LLVMGetOperandBundleTag(bundle, length), length.get())
                            .equals(BUNDLE)
                    && LLVM.LLVMGetNumOperandBundleArgs(bundle) == 1) {
                function = LLVM.LLVMGetOperandBundleArgAtIndex(bundle, 0);
            }
            LLVM.LLVMDisposeOperandBundle(bundle);
        }
        return function;
    }

    /** A bundle cannot be taken off a call, so the call is built again without any. */
    private static void detach(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef attached) {
        int count = LLVM.LLVMGetNumArgOperands(call);
        PointerPointer<LLVMValueRef> arguments = new PointerPointer<>(count + 1L);
        for (int i = 0; i < count; i++) {
            arguments.put(i, LLVM.LLVMGetOperand(call, i));
        }
        LLVM.LLVMPositionBuilderBefore(builder, call);
        LLVM.LLVMSetCurrentDebugLocation2(builder, LLVM.LLVMInstructionGetDebugLoc(call));
        LLVMValueRef plain = LLVM.LLVMBuildCall2(
                builder, LLVM.LLVMGetCalledFunctionType(call), LLVM.LLVMGetCalledValue(call), arguments, count, "");
        LLVM.LLVMSetInstructionCallConv(plain, LLVM.LLVMGetInstructionCallConv(call));
        LLVM.LLVMSetTailCallKind(plain, LLVM.LLVMTailCallKindNoTail);
        for (int place = LLVM.LLVMAttributeFunctionIndex; place <= count; place++) {
            int size = LLVM.LLVMGetCallSiteAttributeCount(call, place);
            PointerPointer<LLVMAttributeRef> attributes = new PointerPointer<>(size + 1L);
            LLVM.LLVMGetCallSiteAttributes(call, place, attributes);
            for (int i = 0; i < size; i++) {
                LLVM.LLVMAddCallSiteAttribute(plain, place, attributes.get(LLVMAttributeRef.class, i));
            }
        }
        // A call that never returns may carry the bundle without having a result.
        if (LLVM.LLVMGetTypeKind(LLVM.LLVMTypeOf(call)) != LLVM.LLVMVoidTypeKind) {
            LLVMValueRef follower = LLVM.LLVMBuildCall2(
                    builder, LLVM.LLVMGlobalGetValueType(attached), attached, arguments.put(0, plain), 1, "");
            // Merged with its like from another path, it would no longer follow at once.
            LLVM.LLVMAddCallSiteAttribute(
                    follower,
                    LLVM.LLVMAttributeFunctionIndex,
                    LLVM.LLVMCreateEnumAttribute(
                            LLVM.LLVMGetTypeContext(LLVM.LLVMTypeOf(call)), Globals.attributeKind("nomerge"), 0));
            LLVM.LLVMReplaceAllUsesWith(call, plain);
        }
        LLVM.LLVMInstructionEraseFromParent(call);
    }

    /**
     * Removes the uses that only keep an object alive for the optimizer, and the instruction in front of a retain by which
     * Apple's runtime recognizes it. Contraction takes that from a module flag; at {@code -O0} Clang writes it itself.
     */
    private static void eraseMarkers(LlvmModule module) {
        Globals globals = new Globals(module.ref());
        LLVMMetadataRef flag = LLVM.LLVMGetModuleFlag(module.ref(), MARKER_FLAG, MARKER_FLAG.length());
        int[] size = {0};
        BytePointer start = flag == null
                ? null
                : LLVM.LLVMGetMDString(LLVM.LLVMMetadataAsValue(module.context().ref(), flag), size);
        String marker = start == null ? null : NativeText.read(start, size[0]);
        SizeTPointer length = new SizeTPointer(1);
        for (LLVMValueRef function : globals.functions()) {
            for (LLVMValueRef call : Bodies.calls(function)) {
                LLVMValueRef callee = LLVM.LLVMGetCalledValue(call);
                boolean isMarker = globals.name(callee).startsWith(INTRINSIC + "clang.arc.");
                if (LLVM.LLVMIsAInlineAsm(callee) != null && LLVM.LLVMGetFirstUse(call) == null) {
                    String text = NativeText.read(LLVM.LLVMGetInlineAsmAsmString(callee, length), length.get());
                    isMarker = text.equals(marker) || text.contains(MARKER_COMMENT);
                }
                if (isMarker) {
                    LLVM.LLVMInstructionEraseFromParent(call);
                }
            }
        }
    }
}
