package convoy.common.llvm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import convoy.common.ConvoyException;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import java.util.List;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.global.LLVM;

/** Replaces the lists that LLVM keeps in variables named {@code llvm.*}, which mean nothing to the backend. */
public final class SpecialLists {
    private final LlvmModule module;
    private final Globals globals;

    public SpecialLists(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
    }

    /** Removes the lists of symbols marked {@code used} or annotated, and returns the names of the former. */
    public List<String> takeUsed() {
        List<String> names = new ArrayList<>();
        for (String list : List.of("llvm.used", "llvm.compiler.used")) {
            for (LLVMValueRef entry : take(list)) {
                LLVMValueRef symbol = entry;
                while (LLVM.LLVMIsAConstantExpr(symbol) != null) {
                    symbol = LLVM.LLVMGetOperand(symbol, 0);
                }
                names.add(globals.name(symbol));
            }
        }
        take("llvm.global.annotations");
        return names;
    }

    /** Defines a function that calls the constructors, by ascending priority. */
    public void defineConstructorCaller(String name) {
        defineCaller(name, byPriority("llvm.global_ctors"));
    }

    /** Defines a function that calls the destructors, in the opposite order. */
    public void defineDestructorCaller(String name) {
        List<LLVMValueRef> destructors = byPriority("llvm.global_dtors");
        Collections.reverse(destructors);
        defineCaller(name, destructors);
    }

    private List<LLVMValueRef> byPriority(String list) {
        List<LLVMValueRef> entries = take(list);
        entries.sort(Comparator.comparing(
                entry -> LLVM.LLVMConstIntGetZExtValue(LLVM.LLVMGetAggregateElement(entry, 0))));
        entries.replaceAll(entry -> LLVM.LLVMGetAggregateElement(entry, 1));
        entries.removeIf(function -> LLVM.LLVMIsNull(function) != 0);
        return entries;
    }

    private void defineCaller(String name, List<LLVMValueRef> callees) {
        LLVMContextRef context = module.context().ref();
        PointerPointer<?> none = new PointerPointer<>(1);
        LLVMTypeRef signature = LLVM.LLVMFunctionType(LLVM.LLVMVoidTypeInContext(context), none, 0, 0);
        LLVMValueRef caller = globals.find(name);
        if (caller == null) {
            caller = LLVM.LLVMAddFunction(module.ref(), name, signature);
        } else if (Globals.kind(caller) != Symbol.Kind.FUNCTION
                || LLVM.LLVMIsDeclaration(caller) == 0
                || !signature.equals(LLVM.LLVMGlobalGetValueType(caller))) {
            throw new ConvoyException("the symbol '" + name + "' is reserved for the start-up code");
        }
        LLVMBuilderRef builder = LLVM.LLVMCreateBuilderInContext(context);
        LLVM.LLVMPositionBuilderAtEnd(builder, LLVM.LLVMAppendBasicBlockInContext(context, caller, ""));
        for (LLVMValueRef callee : callees) {
            LLVM.LLVMBuildCall2(builder, signature, callee, none, 0, "");
        }
        LLVM.LLVMBuildRetVoid(builder);
        LLVM.LLVMDisposeBuilder(builder);
    }

    private List<LLVMValueRef> take(String name) {
        List<LLVMValueRef> entries = new ArrayList<>();
        LLVMValueRef list = LLVM.LLVMGetNamedGlobal(module.ref(), name);
        if (list != null) {
            LLVMValueRef array = LLVM.LLVMGetInitializer(list);
            for (int i = 0; array != null && i < LLVM.LLVMGetNumOperands(array); i++) {
                entries.add(LLVM.LLVMGetOperand(array, i));
            }
            LLVM.LLVMDeleteGlobal(list);
        }
        return entries;
    }
}
