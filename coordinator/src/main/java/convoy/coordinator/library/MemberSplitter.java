package convoy.coordinator.library;

import static java.util.Objects.requireNonNull;

import convoy.common.llvm.BranchSites;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.ModuleSplitter;
import convoy.common.llvm.SpecialLists;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.common.program.LocalNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Cuts a file of the runtime into one member for each symbol, so that a program waits only for the functions that it
 * uses to be compiled, and may replace any one of them.
 */
final class MemberSplitter {
    /** Up to this many instructions or bytes, each member gets its own copy of a static function or constant. */
    private static final int MAX_DUPLICATED = 64;

    private final Map<String, Symbol> symbols = new TreeMap<>();
    private final Set<String> heads = new TreeSet<>();

    private MemberSplitter(List<Symbol> defined) {
        defined.stream().filter(Symbol::isDefined).forEach(symbol -> symbols.put(symbol.name(), symbol));
        defined.stream().filter(Symbol::isExported).forEach(symbol -> heads.add(symbol.name()));
    }

    /** Spoils the module. */
    static List<LibraryMember> split(String file, LlvmModule module) {
        BranchSites.noteLibrary(module);
        if (LibraryMember.isStartUp(file)) {
            return List.of(member(file, module, List.of(), List.of()));
        }
        String unit = file.substring(0, file.lastIndexOf('.')).replace('/', '_');

        new ModuleEditor(module).qualifyLocals(LocalNames.MARK + unit);
        module.runPasses("always-inline,globaldce");
        SpecialLists lists = new SpecialLists(module);
        List<String> constructors = lists.takeConstructors();
        List<String> destructors = lists.takeDestructors();
        lists.takeUsed();

        MemberSplitter plan = new MemberSplitter(SymbolReader.definitions(module));
        plan.heads.addAll(constructors);
        plan.heads.addAll(destructors);
        plan.promoteSharedLocals();
        ModuleSplitter splitter = new ModuleSplitter(module);
        if (plan.symbols.values().stream().anyMatch(symbol -> !symbol.ties().isEmpty())) {
            try (LlvmModule whole = splitter.extract(plan.symbols.keySet(), List.of(), List.of())) {
                return List.of(member(file, whole, constructors, destructors));
            }
        }
        List<LibraryMember> members = new ArrayList<>();
        for (String head : plan.heads) {
            // A program may replace a function of the C library, and then expects the library to call that.
            List<String> copies = LibraryMember.isEmulation(file) ? plan.smallCallees(head) : List.of();
            try (LlvmModule part = splitter.extract(List.of(head), plan.localsOf(head), copies)) {
                members.add(member(file + ":" + LocalNames.unqualified(head), part, constructors, destructors));
            }
        }
        return members;
    }

    private static LibraryMember member(
            String name, LlvmModule module, List<String> constructors, List<String> destructors) {
        return new LibraryMember(name, module.toBitcode(), SymbolReader.definitions(module), constructors, destructors);
    }

    /** A local that several members need and cannot each have becomes a member itself, the outermost first. */
    private void promoteSharedLocals() {
        while (true) {
            Set<String> seen = new HashSet<>();
            Optional<String> shared = heads.stream()
                    .flatMap(head -> localsOf(head).stream())
                    .filter(local -> !seen.add(local) && !isSmall(local))
                    .max(Comparator.comparingInt(local -> localsOf(local).size()));
            if (shared.isEmpty()) {
                return;
            }
            heads.add(shared.get());
        }
    }

    private Set<String> localsOf(String head) {
        Set<String> locals = new TreeSet<>();
        Deque<String> pending = new ArrayDeque<>(symbol(head).references());
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (symbols.containsKey(name) && !heads.contains(name) && locals.add(name)) {
                pending.addAll(symbol(name).references());
            }
        }
        return locals;
    }

    private List<String> smallCallees(String head) {
        return symbol(head).references().stream()
                .filter(name -> heads.contains(name) && !name.equals(head))
                .filter(name -> isSmall(name) && localsOf(name).isEmpty())
                .toList();
    }

    private boolean isSmall(String name) {
        return symbol(name).has(Symbol.Trait.COPYABLE) && symbol(name).size() <= MAX_DUPLICATED;
    }

    private Symbol symbol(String name) {
        return requireNonNull(symbols.get(name));
    }
}
