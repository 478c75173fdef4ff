package convoy.coordinator.link;

import convoy.common.ConvoyException;
import convoy.common.job.Job;
import convoy.common.llvm.AssemblyEditor;
import convoy.common.llvm.AssemblyText;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.ObjcArc;
import convoy.common.llvm.OverriddenTargets;
import convoy.common.llvm.Parameters;
import convoy.common.llvm.SpecialLists;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.common.program.LocalNames;
import convoy.coordinator.library.LibraryMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Decides which modules join the program, and which of them defines each symbol, as a linker does. */
final class Inputs {
    private static final int MAX_REPORTED = 20;

    private final LlvmModule program;
    private final Admission admission;
    private final Set<String> unitNames = new HashSet<>();
    private final List<Input> chosen = new ArrayList<>();
    private final Map<String, Input> strongDefiners = new HashMap<>();
    private final Set<String> defined = new HashSet<>();
    private final Set<String> needed = new HashSet<>();
    private final List<String> duplicates = new ArrayList<>();
    private final Map<String, String> units = new HashMap<>();
    private final Map<String, String> users = new HashMap<>();
    private final Set<String> namedByAssembly = new TreeSet<>();
    private boolean hasAssembly;

    /** {@code unit} is a name that is unique in the program and does not depend on the working directory. */
    private record Input(LlvmModule module, String unit, List<Symbol> symbols, List<AssemblyText> assembly) {
        Set<String> namedByAssembly() {
            return assembly.stream()
                    .flatMap(text -> text.symbols().stream())
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }

    /** A member of an archive. It need not fit the program unless it is needed. */
    private record Member(LlvmModule module, List<Symbol> symbols) {}

    Inputs(LlvmModule program, Admission admission) {
        this.program = program;
        this.admission = admission;
    }

    /** Links the modules, the needed members of archives and the library's start-up code into the program. */
    Inputs merge(List<Job.Module> modules, List<String> keep, List<LibraryMember> library) {
        needed.add(Names.MAIN);
        needed.addAll(keep);
        if (!library.isEmpty()) {
            // The library's output would call it, so a board's archive may supply it.
            needed.add(Names.WRITE);
        }
        List<Member> archived = new ArrayList<>();
        for (Job.Module module : modules) {
            LlvmModule parsed = program.parseSibling(module.name(), module.bitcode());
            if (module.onDemand()) {
                archived.add(new Member(parsed, SymbolReader.declarations(parsed)));
            } else {
                add(admit(parsed));
            }
        }
        addNeeded(archived);
        boolean takesArguments = chosen.stream()
                .anyMatch(input -> input.symbols().stream()
                                .anyMatch(symbol ->
                                        symbol.isExported() && symbol.name().equals(Names.MAIN))
                        && Parameters.areRead(input.module(), Names.MAIN));
        for (LibraryMember member : library) {
            if (member.isStartUp() && member.fetchesArguments() == takesArguments) {
                addOverridable(admit(program.parseSibling("<runtime>/" + member.name(), member.bitcode())));
            }
        }
        if (!duplicates.isEmpty()) {
            throw new ConvoyException(
                    String.join("\n", duplicates.subList(0, Math.min(duplicates.size(), MAX_REPORTED))));
        }
        chosen.forEach(this::noteOrigins);
        chosen.forEach(this::keepOverriddenTargets);
        chosen.forEach(this::pinLocals);
        absorb();
        return this;
    }

    /** For each symbol that an input defines, that input's stable name. */
    Map<String, String> units() {
        return units;
    }

    /** For each symbol that an input leaves undefined, the first such input's name as the user wrote it. */
    Map<String, String> users() {
        return users;
    }

    /** The words of the inputs' assembly that may be external symbols. */
    Set<String> namedByAssembly() {
        return namedByAssembly;
    }

    boolean hasAssembly() {
        return hasAssembly;
    }

    private Input admit(LlvmModule module) {
        String name = module.name();
        List<AssemblyText> assembly = admission.admit(module);
        String stem = name.substring(name.lastIndexOf('/') + 1)
                .replaceFirst("\\.[^.]*$", "")
                .replaceAll("[^A-Za-z0-9]", "_");
        String unit = stem;
        for (int number = 2; !unitNames.add(unit); number++) {
            unit = stem + "_" + number;
        }
        new ModuleEditor(module).qualifyLocals(LocalNames.MARK + unit);
        return new Input(module, unit, SymbolReader.declarations(module), assembly);
    }

    /** Searches all archives as one group, so that their order matters only between rival definitions. */
    private void addNeeded(List<Member> archived) {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Iterator<Member> members = archived.iterator(); members.hasNext(); ) {
                Member member = members.next();
                if (member.symbols().stream().anyMatch(this::isWanted)) {
                    add(admit(member.module()));
                    members.remove();
                    grew = true;
                }
            }
        }
    }

    private boolean isWanted(Symbol symbol) {
        return symbol.isExported() && needed.contains(symbol.name()) && !defined.contains(symbol.name());
    }

    /** The program may bring its own version of any part of the start-up code. */
    private void addOverridable(Input input) {
        ModuleEditor editor = new ModuleEditor(input.module());
        for (Symbol symbol : input.symbols()) {
            if (symbol.isExported() && defined.contains(symbol.name())) {
                editor.makeWeak(symbol.name());
            }
        }
        chosen.add(input);
    }

    private void add(Input input) {
        chosen.add(input);
        needed.addAll(input.namedByAssembly());
        needed.addAll(ObjcArc.runtimeFunctions(input.module()));
        for (Symbol symbol : input.symbols()) {
            if (symbol.isExported()) {
                defined.add(symbol.name());
            } else if (symbol.linkage() == Symbol.Linkage.UNDEFINED || symbol.linkage() == Symbol.Linkage.COPY) {
                needed.add(symbol.name());
            }
            Input rival =
                    symbol.linkage() == Symbol.Linkage.STRONG ? strongDefiners.putIfAbsent(symbol.name(), input) : null;
            if (rival != null) {
                duplicates.add("duplicate symbol '" + symbol.name() + "': defined in "
                        + rival.module().name() + " and again in "
                        + input.module().name());
            }
        }
    }

    /** A weak definition gives way to a strong one, and else to the first. */
    private void keepOverriddenTargets(Input input) {
        OverriddenTargets.keep(
                input.module(),
                name -> strongDefiners.containsKey(name) || !input.unit().equals(units.get(name)),
                LocalNames.MARK + input.unit());
    }

    private void noteOrigins(Input input) {
        for (Symbol symbol : input.symbols()) {
            if (symbol.isDefined()) {
                units.putIfAbsent(symbol.name(), input.unit());
            } else {
                users.putIfAbsent(symbol.name(), input.module().name());
            }
        }
    }

    /**
     * Keeps the local symbols that assembly names. Each gets its own name back if that is free, because only a guess
     * can tell a symbol from the other words. Otherwise the text has to change.
     */
    private void pinLocals(Input input) {
        hasAssembly |= !input.assembly().isEmpty();
        ModuleEditor editor = new ModuleEditor(input.module());
        Map<String, String> rewritten = new HashMap<>();
        List<String> pinned = new ArrayList<>();
        for (String word : input.namedByAssembly()) {
            String qualified = word + LocalNames.MARK + input.unit();
            if (!editor.declares(qualified)) {
                namedByAssembly.add(word);
            } else if (users.containsKey(word) || units.putIfAbsent(word, input.unit()) != null) {
                rewritten.put(word, qualified);
                pinned.add(qualified);
            } else {
                editor.rename(qualified, word);
                pinned.add(word);
            }
        }
        if (!rewritten.isEmpty()) {
            new AssemblyEditor(input.module()).renameSymbols(rewritten);
        }
        new SpecialLists(input.module()).markUsed(pinned);
    }

    /** Each call of LLVM's linker scans all of its destination, so the inputs are merged in two levels. */
    private void absorb() {
        int groupSize = Math.max(16, (int) Math.sqrt(chosen.size()));
        for (int from = 0; from < chosen.size(); from += groupSize) {
            LlvmModule group = from == 0 ? program : program.emptySibling();
            for (Input input : chosen.subList(from, Math.min(chosen.size(), from + groupSize))) {
                group.absorb(input.module());
            }
            if (from > 0) {
                program.absorb(group);
            }
        }
    }
}
