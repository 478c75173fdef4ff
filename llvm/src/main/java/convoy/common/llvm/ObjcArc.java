package convoy.common.llvm;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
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
     * Puts the retain or claim behind each call that has one attached, and on the normal edge of each such invoke.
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
        runOnEveryFunction(module, "break-crit-edges");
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
        List<LLVMOperandBundleRef> bundles = bundles(call);
        LLVMValueRef function = bundles.stream()
                .filter(ObjcArc::isAttachment)
                .findFirst()
                .map(bundle -> LLVM.LLVMGetOperandBundleArgAtIndex(bundle, 0))
                .orElse(null);
        bundles.forEach(LLVM::LLVMDisposeOperandBundle);
        return function;
    }

    /** The caller disposes of them. */
    private static List<LLVMOperandBundleRef> bundles(LLVMValueRef call) {
        return IntStream.range(0, LLVM.LLVMGetNumOperandBundles(call))
                .mapToObj(i -> LLVM.LLVMGetOperandBundleAtIndex(call, i))
                .toList();
    }

    private static boolean isAttachment(LLVMOperandBundleRef bundle) {
        SizeTPointer length = new SizeTPointer(1);
        return NativeText.read(LLVM.LLVMGetOperandBundleTag(bundle, length), length.get())
                        .equals(BUNDLE)
                && LLVM.LLVMGetNumOperandBundleArgs(bundle) == 1;
    }

    private static void detach(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef attached) {
        List<LLVMOperandBundleRef> bundles = bundles(call);
        LLVMValueRef plain = Bodies.replaceBundles(
                builder,
                call,
                bundles.stream().filter(bundle -> !isAttachment(bundle)).toList());
        bundles.forEach(LLVM::LLVMDisposeOperandBundle);
        LLVMValueRef next;
        if (LLVM.LLVMIsACallInst(plain) != null) {
            LLVM.LLVMSetTailCallKind(plain, LLVM.LLVMTailCallKindNoTail);
            next = LLVM.LLVMGetNextInstruction(plain);
        } else {
            next = LLVM.LLVMGetFirstInstruction(LLVM.LLVMGetNormalDest(plain));
            while (LLVM.LLVMIsAPHINode(next) != null) {
                next = LLVM.LLVMGetNextInstruction(next);
            }
        }
        // A call that never returns may carry the bundle without having a result.
        if (LLVM.LLVMGetTypeKind(LLVM.LLVMTypeOf(plain)) != LLVM.LLVMVoidTypeKind) {
            LLVM.LLVMPositionBuilderBefore(builder, next);
            LLVM.LLVMSetCurrentDebugLocation2(builder, LLVM.LLVMInstructionGetDebugLoc(plain));
            LLVMValueRef follower = LLVM.LLVMBuildCall2(
                    builder,
                    LLVM.LLVMGlobalGetValueType(attached),
                    attached,
                    new PointerPointer<>(new LLVMValueRef[] {plain}),
                    1,
                    "");
            // Merged with its like from another path, it would no longer follow at once.
            LLVM.LLVMAddCallSiteAttribute(
                    follower,
                    LLVM.LLVMAttributeFunctionIndex,
                    LLVM.LLVMCreateEnumAttribute(
                            LLVM.LLVMGetTypeContext(LLVM.LLVMTypeOf(plain)), Globals.attributeKind("nomerge"), 0));
        }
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
