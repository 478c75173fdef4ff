package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import convoy.common.program.LocalNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/**
 * Reduces a module to a selection of its definitions, or to all the others. Local symbols become hidden global ones, so
 * that the two results link together again. A failure leaves the module in no particular state.
 */
public final class Extractor {
    private static final int MAX_LISTED = 8;

    private final LlvmModule module;
    private final Globals globals;
    private final Consumer<Diagnostic> diagnostics;
    private boolean keepConstants;

    public Extractor(LlvmModule module, Consumer<Diagnostic> diagnostics) {
        this.module = module;
        this.globals = new Globals(module.ref());
        this.diagnostics = diagnostics;
    }

    /** Whether every constant variable stays defined, whatever is selected. */
    public Extractor keepConstants(boolean wanted) {
        keepConstants = wanted;
        return this;
    }

    /** Keeps the selected definitions, with the target of any alias among them, and declarations of what they use. */
    public void keep(Selection selection) {
        Set<LLVMValueRef> selected = select(selection, true);
        Set<String> locals = new TreeSet<>(Symbol.names(SymbolReader.declarations(module), Symbol.Linkage.LOCAL));
        LLVM.LLVMSetModuleInlineAsm2(module.ref(), "", 0);

        drop(value -> !selected.contains(value));
        locals.retainAll(new HashSet<>(Symbol.names(SymbolReader.declarations(module), Symbol.Linkage.UNDEFINED)));
        if (!locals.isEmpty()) {
            report(
                    Diagnostic.Severity.NOTE,
                    "the result needs local symbols that were left behind: " + list(locals)
                            + "; see --recursive, --glob and --keep-const-init");
        }
    }

    /** Turns the selected definitions into declarations, and keeps all others. */
    public void delete(Selection selection) {
        drop(select(selection, false)::contains);
    }

    private Set<LLVMValueRef> select(Selection selection, boolean withTargets) {
        Set<LLVMValueRef> selected = new HashSet<>();
        selection.symbols().forEach(wanted -> selected.addAll(find(wanted)));
        selected.addAll(outline(selection.regions()));
        for (Deque<LLVMValueRef> pending = new ArrayDeque<>(selected); !pending.isEmpty(); ) {
            LLVMValueRef value = pending.remove();
            Stream<LLVMValueRef> implied =
                    switch (Globals.kind(value)) {
                        case FUNCTION -> selection.recursive() ? callees(value) : Stream.empty();
                        case ALIAS -> withTargets ? targets(LLVM.LLVMGetOperand(value, 0)) : Stream.empty();
                        case VARIABLE -> Stream.empty();
                    };
            implied.filter(selected::add).forEach(pending::add);
        }
        // The other half can refer only to what has a name.
        int unnamed = 0;
        for (LLVMValueRef value : globals.all()) {
            if (globals.name(value).isEmpty()) {
                Globals.rename(value, "__unnamed_" + ++unnamed);
            }
        }
        return selected;
    }

    private List<LLVMValueRef> find(Selection.Symbols wanted) {
        List<LLVMValueRef> found = globals.all().stream()
                .filter(value -> Globals.kind(value) == wanted.kind() && wanted.matches(globals.name(value)))
                .toList();
        if (found.isEmpty()) {
            String similar = globals.all().stream()
                    .filter(value -> wanted.matches(LocalNames.unqualified(globals.name(value))))
                    .findFirst()
                    .map(value ->
                            ", but there is the " + Selection.Symbols.named(Globals.kind(value), globals.name(value)))
                    .orElse("");
            throw new ConvoyException(module.name() + ": there is no " + wanted + similar);
        }
        if (found.stream().allMatch(value -> LLVM.LLVMIsDeclaration(value) != 0)) {
            report(Diagnostic.Severity.WARNING, "the " + wanted + " is only declared here");
        }
        return found;
    }

    /** Finds all regions before it outlines any, since outlining renumbers blocks. */
    private List<LLVMValueRef> outline(List<Selection.Blocks> wanted) {
        List<OutlinedRegion> regions = new ArrayList<>();
        Set<LLVMBasicBlockRef> taken = new HashSet<>();
        for (Selection.Blocks blocks : wanted) {
            LLVMValueRef function = find(Selection.Symbols.named(Symbol.Kind.FUNCTION, blocks.function()))
                    .get(0);
            OutlinedRegion region = OutlinedRegion.find(module, function, blocks);
            region.blocks().forEach((block, name) -> {
                if (!taken.add(block)) {
                    throw new ConvoyException(region.label() + ": block '" + name + "' is in another region too");
                }
            });
            regions.add(region);
        }
        return regions.stream().map(new Outliner(module)::outline).toList();
    }

    private static Stream<LLVMValueRef> callees(LLVMValueRef function) {
        return Bodies.calls(function).stream()
                .filter(call -> LLVM.LLVMIsAFunction(LLVM.LLVMGetCalledValue(call)) != null)
                .map(LLVM::LLVMGetCalledValue);
    }

    private static Stream<LLVMValueRef> targets(LLVMValueRef constant) {
        return LLVM.LLVMIsAGlobalValue(constant) != null
                ? Stream.of(constant)
                : IntStream.range(0, LLVM.LLVMGetNumOperands(constant))
                        .mapToObj(i -> LLVM.LLVMGetOperand(constant, i))
                        .flatMap(Extractor::targets);
    }

    private void drop(Predicate<LLVMValueRef> unwanted) {
        Map<Boolean, List<LLVMValueRef>> goes = globals.all().stream()
                .filter(value -> LLVM.LLVMIsDeclaration(value) == 0)
                .collect(Collectors.partitioningBy(value -> unwanted.test(value) && !isKeptConstant(value)));
        List<LLVMValueRef> dropped = requireNonNull(goes.get(true));
        List<LLVMValueRef> kept = requireNonNull(goes.get(false));
        checkTies(new HashSet<>(dropped));

        // The C API deletes a body only through the pass that deletes all copies, so the wanted ones hide from it.
        List<LLVMValueRef> copies = kept.stream()
                .filter(value -> Globals.linkage(value) == Symbol.Linkage.COPY)
                .toList();
        kept.forEach(Extractor::export);
        for (LLVMValueRef value : dropped) {
            export(value);
            if (Globals.kind(value) == Symbol.Kind.ALIAS) {
                ModuleEditor.replaceByDeclaration(module.ref(), globals, value);
                // What is left of it would count as a member of its target's comdat, and so stay.
                LLVM.LLVMSetOperand(value, 0, LLVM.LLVMConstNull(LLVM.LLVMTypeOf(value)));
            } else {
                LLVM.LLVMSetComdat(value, null);
                LLVM.LLVMGlobalClearMetadata(value);
                LLVM.LLVMSetLinkage(value, LLVM.LLVMAvailableExternallyLinkage);
            }
        }
        module.runPasses("elim-avail-extern");
        copies.forEach(copy -> LLVM.LLVMSetLinkage(copy, LLVM.LLVMAvailableExternallyLinkage));
        module.runPasses("globaldce,strip-dead-prototypes,strip-dead-debug-info");
        module.verify();
    }

    private boolean isKeptConstant(LLVMValueRef value) {
        return keepConstants && Globals.kind(value) == Symbol.Kind.VARIABLE && LLVM.LLVMIsGlobalConstant(value) != 0;
    }

    /** An alias, and the address of a label, cannot refer to another module. */
    private void checkTies(Set<LLVMValueRef> dropped) {
        for (LLVMValueRef alias : globals.aliases()) {
            LLVMValueRef lost = targets(LLVM.LLVMGetOperand(alias, 0))
                    .filter(dropped::contains)
                    .findFirst()
                    .orElse(null);
            if (lost != null && !dropped.contains(alias)) {
                throw new ConvoyException(
                        module.name() + ": the alias '" + globals.name(alias) + "' cannot stay without '"
                                + globals.name(lost) + "'; delete it too, with --alias " + globals.name(alias));
            }
        }
        for (LLVMValueRef function : globals.functions()) {
            if (dropped.contains(function)) {
                Bodies.users(function).stream()
                        .filter(user -> LLVM.LLVMIsABlockAddress(user) != null)
                        .flatMap(Extractor::holders)
                        .filter(holder -> !dropped.contains(holder))
                        .distinct()
                        .forEach(holder -> report(
                                Diagnostic.Severity.WARNING,
                                "'" + globals.name(holder) + "' holds addresses of labels in '" + globals.name(function)
                                        + "', which are invalid without that function; select both or neither"));
            }
        }
    }

    /** The variables whose initial values contain the constant. */
    private static Stream<LLVMValueRef> holders(LLVMValueRef constant) {
        return LLVM.LLVMIsAGlobalValue(constant) != null
                ? Stream.of(constant)
                : Bodies.users(constant).stream()
                        .filter(user -> LLVM.LLVMIsAConstant(user) != null)
                        .flatMap(Extractor::holders);
    }

    /** Makes a definition one that another module can use, and that no pass discards. */
    private static void export(LLVMValueRef value) {
        switch (LLVM.LLVMGetLinkage(value)) {
            case LLVM.LLVMInternalLinkage, LLVM.LLVMPrivateLinkage -> {
                LLVM.LLVMSetLinkage(value, LLVM.LLVMExternalLinkage);
                LLVM.LLVMSetVisibility(value, LLVM.LLVMHiddenVisibility);
            }
            case LLVM.LLVMAvailableExternallyLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMExternalLinkage);
            case LLVM.LLVMLinkOnceAnyLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakAnyLinkage);
            case LLVM.LLVMLinkOnceODRLinkage -> LLVM.LLVMSetLinkage(value, LLVM.LLVMWeakODRLinkage);
            default -> {}
        }
    }

    private static String list(Set<String> names) {
        return names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED ? ", ..." : "");
    }

    private void report(Diagnostic.Severity severity, String message) {
        diagnostics.accept(new Diagnostic(severity, module.name() + ": " + message));
    }
}
