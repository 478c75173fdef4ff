package convoy.common.llvm;

import convoy.common.ConvoyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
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

    /** Removes the list of constructors, and returns their names in the order in which they run. */
    public List<String> takeConstructors() {
        return byPriority("llvm.global_ctors");
    }

    /** Likewise for destructors, which run in the opposite order. */
    public List<String> takeDestructors() {
        List<String> destructors = byPriority("llvm.global_dtors");
        Collections.reverse(destructors);
        return destructors;
    }

    private List<String> byPriority(String list) {
        return take(list).stream()
                .sorted(Comparator.comparing(
                        entry -> LLVM.LLVMConstIntGetZExtValue(LLVM.LLVMGetAggregateElement(entry, 0))))
                .map(entry -> LLVM.LLVMGetAggregateElement(entry, 1))
                .filter(function -> LLVM.LLVMIsNull(function) == 0)
                .map(globals::name)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Defines a function that calls the named ones in turn, declaring those that the module lacks. */
    public void defineCaller(String name, List<String> callees) {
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
        for (String calleeName : callees) {
            LLVMValueRef callee = globals.find(calleeName);
            if (callee == null) {
                callee = LLVM.LLVMAddFunction(module.ref(), calleeName, signature);
            }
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
