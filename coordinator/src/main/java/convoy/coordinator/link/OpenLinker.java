package convoy.coordinator.link;

import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.llvm.AssemblyEditor;
import convoy.common.llvm.AssemblyText;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.ObjcArc;
import convoy.common.llvm.SpecialLists;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Links modules for a later link, which will bring the C library: the system's, or another of Convoy's. */
public final class OpenLinker {
    private static final String NAME = "program";

    /**
     * Whoever receives it closes the module.
     *
     * @param units for each symbol that an input defines, that input's stable name
     */
    public record Result(LlvmModule module, Map<String, String> units, List<AssemblyText> assembly) {}

    private OpenLinker() {}

    /** Resolves symbols and does nothing more. */
    public static LlvmModule merge(
            List<Job.Module> modules, Admission admission, List<String> keep, Consumer<Diagnostic> diagnostics) {
        return inNewModule(diagnostics, program -> {
            new Inputs(program, admission).merge(modules, keep, List.of());
            return program;
        });
    }

    /** Also internalizes and drops dead code. {@code runtime} tells the names that the later link may need. */
    public static Result link(
            List<Job.Module> modules,
            Admission admission,
            LinkOptions options,
            Predicate<String> runtime,
            Consumer<Diagnostic> diagnostics) {
        return inNewModule(diagnostics, program -> {
            Inputs inputs = new Inputs(program, admission).merge(modules, options.keep(), List.of());
            Set<String> preserved = new HashSet<>(inputs.namedByAssembly());
            for (String name : options.keep()) {
                if (preserved.add(name) && !inputs.units().containsKey(name)) {
                    diagnostics.accept(new Diagnostic(
                            Diagnostic.Severity.WARNING, "no input defines '" + name + "', which was to be kept"));
                }
            }
            preserved.add(Names.MAIN);
            preserved.addAll(ObjcArc.runtimeFunctions(program));
            // Without a starting point it is a library, all of which would be dead.
            boolean library = options.keep().isEmpty() && !inputs.units().containsKey(Names.MAIN);
            ModuleEditor editor = new ModuleEditor(program);
            new SpecialLists(program).markUsed(editor.variablesInNamedSections());
            if (options.internalize() && !library) {
                editor.internalizeUnless(runtime.or(preserved::contains));
            }
            program.runPasses("globaldce");
            // What these ask about a class depends on all virtual tables, and a partition sees only some.
            if (editor.declaresIntrinsic("llvm.type.", "llvm.public.type.")) {
                program.runPasses("lto<O0>,name-anon-globals");
            }
            return new Result(
                    program, inputs.units(), inputs.hasAssembly() ? new AssemblyEditor(program).texts() : List.of());
        });
    }

    /** The module is closed if the work fails, and otherwise belongs to the result. */
    static <T> T inNewModule(Consumer<Diagnostic> diagnostics, Function<LlvmModule, T> work) {
        LlvmModule program = LlvmModule.empty(NAME);
        try {
            T result = work.apply(program);
            program.takeDiagnostics().forEach(diagnostics);
            return result;
        } catch (RuntimeException | Error e) {
            program.close();
            throw e;
        }
    }
}
