package convoy.common.llvm;

import convoy.common.ConvoyException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Edits the lists that LLVM keeps in variables named {@code llvm.*}, which neither the backend nor a split can take. */
public final class SpecialLists {
    static final String COMPILER_USED = "llvm.compiler.used";
    static final List<String> USED_LISTS = List.of("llvm.used", COMPILER_USED);

    private static final String ANNOTATIONS = "llvm.global.annotations";
    private static final long DEFAULT_PRIORITY = 65535;

    private final LlvmModule module;
    private final Globals globals;

    public SpecialLists(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
    }

    /** Removes the lists of symbols marked {@code used} or annotated, and returns the names of the former. */
    public List<String> takeUsed() {
        List<String> names = new ArrayList<>();
        USED_LISTS.forEach(list -> names.addAll(takeNames(list)));
        take(ANNOTATIONS);
        return names;
    }

    List<String> takeNames(String list) {
        List<String> names = new ArrayList<>();
        for (LLVMValueRef entry : take(list)) {
            LLVMValueRef symbol = entry;
            while (LLVM.LLVMIsAConstantExpr(symbol) != null) {
                symbol = LLVM.LLVMGetOperand(symbol, 0);
            }
            names.add(globals.name(symbol));
        }
        return names;
    }

    /** Has every pass leave these symbols in place. */
    public void markUsed(Collection<String> names) {
        add(COMPILER_USED, names);
    }

    void add(String list, Collection<String> names) {
        if (names.isEmpty()) {
            return;
        }
        Set<String> all = new LinkedHashSet<>(takeNames(list));
        all.addAll(names);
        LLVMValueRef array = defineArray(
                list, all.stream().map(globals::find).filter(Objects::nonNull).toList());
        LLVM.LLVMSetLinkage(array, LLVM.LLVMAppendingLinkage);
        LLVM.LLVMSetSection(array, "llvm.metadata");
    }

    /**
     * Turns the lists of constructors and destructors into ordinary arrays in ELF's sections for them. Each array lands in
     * one object, so the order of objects does not matter. Through the C API, LLVM would use the obsolete {@code .ctors}.
     */
    public void lowerForElf() {
        take(ANNOTATIONS);
        lower("llvm.global_ctors", ".init_array");
        lower("llvm.global_dtors", ".fini_array");
    }

    private void lower(String list, String section) {
        SortedMap<Long, List<LLVMValueRef>> byPriority = new TreeMap<>();
        for (LLVMValueRef entry : take(list)) {
            LLVMValueRef function = LLVM.LLVMGetAggregateElement(entry, 1);
            if (LLVM.LLVMIsNull(function) == 0) {
                // The array outlives a comdat that the linker drops. C++ guards such a variable against a second run.
                if (LLVM.LLVMIsAFunction(function) != null && Globals.linkage(function) == Symbol.Linkage.LOCAL) {
                    LLVM.LLVMSetComdat(function, null);
                }
                byPriority
                        .computeIfAbsent(priority(entry), absent -> new ArrayList<>())
                        .add(function);
            }
        }
        byPriority.forEach((priority, functions) -> {
            String name = priority == DEFAULT_PRIORITY ? section : section + "." + priority;
            LLVMValueRef array = defineArray("convoy" + name, functions);
            LLVM.LLVMSetLinkage(array, LLVM.LLVMPrivateLinkage);
            LLVM.LLVMSetSection(array, name);
            LLVM.LLVMSetAlignment(array, LLVM.LLVMPointerSize(LLVM.LLVMGetModuleDataLayout(module.ref())));
            markUsed(List.of(globals.name(array)));
        });
    }

    private LLVMValueRef defineArray(String name, List<LLVMValueRef> symbols) {
        LLVMTypeRef pointer = LLVM.LLVMPointerTypeInContext(module.context().ref(), 0);
        LLVMValueRef[] elements = symbols.stream()
                .map(symbol -> LLVM.LLVMConstPointerCast(symbol, pointer))
                .toArray(LLVMValueRef[]::new);
        try (PointerPointer<LLVMValueRef> vector = new PointerPointer<>(elements)) {
            LLVMValueRef content = LLVM.LLVMConstArray2(pointer, vector, elements.length);
            LLVMValueRef array = LLVM.LLVMAddGlobal(module.ref(), LLVM.LLVMTypeOf(content), name);
            LLVM.LLVMSetInitializer(array, content);
            return array;
        }
    }

    private static long priority(LLVMValueRef entry) {
        return LLVM.LLVMConstIntGetZExtValue(LLVM.LLVMGetAggregateElement(entry, 0));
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
                .sorted(Comparator.comparing(SpecialLists::priority))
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
