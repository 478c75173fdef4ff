package convoy.coordinator.link;

import convoy.common.frontend.Abi;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.ErrnoEffects;
import convoy.common.llvm.FailurePoints;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.MemberPointers;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.ObjcArc;
import convoy.common.llvm.OutOfLine;
import convoy.common.llvm.PrintFormats;
import convoy.common.llvm.SpecialLists;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.common.llvm.UnusedTypeInfo;
import convoy.common.program.LibraryVariant;
import convoy.common.program.LocalNames;
import convoy.common.sim.Measure;
import convoy.coordinator.library.LibraryMember;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one serial step of a job for a TTA, which does only what needs the whole program. */
public final class Linker {
    private static final int MAX_INLINED_LIBRARY_SIZE = 24;
    private static final List<String> ERRNO_READERS = List.of("errno", "perror");

    private final Job job;
    private final Abi abi;
    private final RuntimeLibrary archive;
    private final LlvmModule program;
    private final ModuleEditor editor;

    private Linker(Job job, Abi abi, RuntimeLibrary archive, LlvmModule program) {
        this.job = job;
        this.abi = abi;
        this.archive = archive;
        this.program = program;
        this.editor = new ModuleEditor(program);
    }

    public static LinkedProgram link(Job job, Abi abi, RuntimeLibrary archive, Consumer<Diagnostic> diagnostics) {
        return OpenLinker.inNewModule(diagnostics, program -> {
            Inputs inputs = new Inputs(
                            program, Admission.forTta(abi, job.machine().name(), archive))
                    .merge(job.modules(), job.linkOptions().keep(), archive.members());
            return new Linker(job, abi, archive, program).link(inputs);
        });
    }

    private LinkedProgram link(Inputs inputs) {
        SpecialLists lists = new SpecialLists(program);
        List<String> roots = new ArrayList<>(List.of(Names.START, Names.EXIT));
        roots.addAll(job.linkOptions().keep());
        roots.addAll(lists.takeUsed());

        List<Symbol> declared = SymbolReader.declarations(program);
        Set<String> own = new HashSet<>();
        declared.stream().filter(Symbol::isExported).forEach(symbol -> own.add(symbol.name()));
        boolean keepAll = !job.linkOptions().internalize();
        own.stream()
                .filter(name -> keepAll || inputs.namedByAssembly().contains(name))
                .sorted()
                .forEach(roots::add);
        List<String> undefined = needed(declared, roots);
        OutputVariants output = new OutputVariants(archive, own, job.machine().machine());
        Library general = new Library(archive, own, output.of(undefined));
        List<LibraryMember> named = general.closure(undefined);
        lists.defineCaller(Names.CONSTRUCT, libraryFirst(named, LibraryMember::constructors, lists.takeConstructors()));
        lists.defineCaller(Names.DESTRUCT, libraryFirst(named, LibraryMember::destructors, lists.takeDestructors()));
        if (ERRNO_READERS.stream().noneMatch(name -> editor.declares(name) || roots.contains(name))) {
            ErrnoEffects.ignoreInMathematics(program);
        }
        if (job.codeOptions().level() != OptimizationLevel.O0) {
            copyTinyFunctions(named, general);
        }
        ErrnoEffects.ofAllocation(program);
        FailurePoints.preserve(program);
        settleWeakReferences(named);

        Measure measure = job.linkOptions().measure();
        if (measure != null) {
            OutOfLine.keep(program, measure::covers);
        }
        editor.forbidInlining(Names.MAIN);
        editor.forbidInlining(Names.EXIT);
        editor.internalizeAllBut(exported(roots, named));
        program.runPasses("globaldce");
        if (UnusedTypeInfo.drop(program)) {
            program.runPasses("globaldce");
        }

        List<Symbol> symbols = SymbolReader.definitions(program);
        // Asked again, since a stream that only dead code names costs nothing.
        Set<LibraryVariant> variants = output.of(needed(symbols, roots));
        boolean printsFloats = Stream.concat(
                        symbols.stream(), named.stream().flatMap(member -> member.symbols().stream()))
                .anyMatch(symbol -> symbol.has(Symbol.Trait.PASSES_FLOATS));
        if (!printsFloats) {
            variants.add(LibraryVariant.NO_FLOATS);
        }
        if (PrintFormats.arePlain(program, roots, abi.wordBits() == Long.SIZE || !abi.wideTypes())) {
            variants.add(LibraryVariant.PLAIN_FORMATS);
        }
        Map<String, String> units = inputs.units();
        units.put(Names.CONSTRUCT, units.getOrDefault(Names.START, ""));
        units.put(Names.DESTRUCT, units.getOrDefault(Names.START, ""));
        return new LinkedProgram(
                program,
                symbols,
                new Library(archive, own, variants),
                roots,
                units,
                inputs.users(),
                MemberPointers.targets(program),
                inlinable());
    }

    private Set<String> inlinable() {
        boolean inlines = job.codeOptions().level() != OptimizationLevel.O0
                && !job.codeOptions().disabled().contains(CodeOptions.Step.INLINING);
        return OutOfLine.inlinable(program, inlines).stream()
                .map(LocalNames::unqualified)
                .collect(Collectors.toSet());
    }

    private static List<String> needed(List<Symbol> symbols, List<String> roots) {
        List<String> names = new ArrayList<>();
        names.addAll(Symbol.names(symbols, Symbol.Linkage.UNDEFINED));
        names.addAll(Symbol.names(symbols, Symbol.Linkage.COPY));
        names.addAll(roots);
        return names;
    }

    /** The library is ready before the program's constructors run, and exit handlers run before its destructors. */
    private static List<String> libraryFirst(
            List<LibraryMember> members,
            java.util.function.Function<LibraryMember, List<String>> hooks,
            List<String> own) {
        return Stream.concat(members.stream().map(hooks).flatMap(List::stream).distinct(), own.stream())
                .toList();
    }

    /** A weak reference draws nothing from the library, but finds what other references drew. */
    private void settleWeakReferences(List<LibraryMember> named) {
        for (String name : Symbol.names(SymbolReader.declarations(program), Symbol.Linkage.WEAK_UNDEFINED)) {
            boolean defined = name.equals(Names.END_OF_DATA)
                    || archive.definer(name).filter(named::contains).isPresent();
            editor.settleWeakReference(name, defined);
        }
    }

    /** Lets the optimizer see functions such as {@code putchar} and {@code abs}. The library still defines them. */
    private void copyTinyFunctions(List<LibraryMember> members, Library library) {
        for (LibraryMember member : members) {
            Set<String> locals = Set.copyOf(Symbol.names(member.symbols(), Symbol.Linkage.LOCAL));
            Set<String> tiny = new TreeSet<>();
            for (Symbol symbol : member.symbols()) {
                if (isTiny(symbol)
                        && library.definer(symbol.name()).filter(member::equals).isPresent()
                        && editor.declares(symbol.name())
                        && Collections.disjoint(symbol.references(), locals)) {
                    tiny.add(symbol.name());
                }
            }
            if (!tiny.isEmpty() && !member.isEmulation()) {
                LlvmModule copies = program.parseSibling(member.name(), member.bitcode());
                new ModuleEditor(copies).keepOnlyCopiesOf(tiny);
                program.absorb(copies);
            }
        }
    }

    private static boolean isTiny(Symbol symbol) {
        return symbol.kind() == Symbol.Kind.FUNCTION
                && symbol.isExported()
                && symbol.size() <= MAX_INLINED_LIBRARY_SIZE
                && symbol.has(Symbol.Trait.COPYABLE)
                && !symbol.has(Symbol.Trait.HAS_LOOP);
    }

    /**
     * The symbols that code outside the module may use. Optimization and lowering add calls of their own, so that
     * includes any library name that the program defines itself.
     */
    private Set<String> exported(List<String> roots, List<LibraryMember> named) {
        Set<String> exported = new HashSet<>(roots);
        exported.addAll(Names.ALWAYS_EXPORTED);
        exported.addAll(ObjcArc.runtimeFunctions(program));
        for (LibraryMember member : archive.members()) {
            if (!member.isStartUp()) {
                member.symbols().stream().filter(Symbol::isExported).forEach(symbol -> exported.add(symbol.name()));
            }
        }
        for (LibraryMember member : named) {
            member.symbols().stream()
                    .filter(symbol -> !symbol.isDefined())
                    .forEach(symbol -> exported.add(symbol.name()));
        }
        return exported;
    }
}
