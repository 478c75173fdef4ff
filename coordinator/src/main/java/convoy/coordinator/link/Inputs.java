package convoy.coordinator.link;

import convoy.common.ConvoyException;
import convoy.common.frontend.Abi;
import convoy.common.frontend.TargetCheck;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.common.runtime.LibraryMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Decides which modules join the program, and which of them defines each symbol, as a linker does. */
final class Inputs {
    private static final int MAX_REPORTED = 20;

    private final LlvmModule context;
    private final Abi abi;
    private final String machineName;
    private final Consumer<Diagnostic> diagnostics;
    private final Set<String> unitNames = new HashSet<>();
    private final List<Input> chosen = new ArrayList<>();
    private final Map<String, Input> strongDefiners = new HashMap<>();
    private final Set<String> defined = new HashSet<>();
    private final Set<String> needed = new HashSet<>();
    private final List<String> duplicates = new ArrayList<>();

    /** {@code unit} is a name that is unique in the program and does not depend on the working directory. */
    record Input(LlvmModule module, String unit, List<Symbol> symbols) {}

    Inputs(LlvmModule context, Abi abi, String machineName, Consumer<Diagnostic> diagnostics) {
        this.context = context;
        this.abi = abi;
        this.machineName = machineName;
        this.diagnostics = diagnostics;
    }

    List<Input> choose(List<Job.Module> modules, List<String> keep, List<LibraryMember> library) {
        needed.add(Names.MAIN);
        needed.addAll(keep);
        List<Input> archived = new ArrayList<>();
        for (Job.Module module : modules) {
            Input input = read(module.name(), module.bitcode());
            if (module.onDemand()) {
                archived.add(input);
            } else {
                add(input);
            }
        }
        addNeeded(archived);
        for (LibraryMember member : library) {
            if (member.isStartUp()) {
                addOverridable(read("<runtime>/" + member.name(), member.bitcode()));
            }
        }
        if (!duplicates.isEmpty()) {
            throw new ConvoyException(
                    String.join("\n", duplicates.subList(0, Math.min(duplicates.size(), MAX_REPORTED))));
        }
        return chosen;
    }

    private Input read(String name, byte[] bitcode) {
        LlvmModule module = context.parseSibling(name, bitcode);
        TargetCheck.adopt(module, abi, machineName, diagnostics);
        String stem = name.substring(name.lastIndexOf('/') + 1)
                .replaceFirst("\\.[^.]*$", "")
                .replaceAll("[^A-Za-z0-9]", "_");
        String unit = stem;
        for (int number = 2; !unitNames.add(unit); number++) {
            unit = stem + "_" + number;
        }
        new ModuleEditor(module).qualifyLocals(Symbol.LOCAL_MARK + unit);
        return new Input(module, unit, SymbolReader.declarations(module));
    }

    /** Searches all archives as one group, so that their order matters only between rival definitions. */
    private void addNeeded(List<Input> archived) {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Iterator<Input> members = archived.iterator(); members.hasNext(); ) {
                Input member = members.next();
                if (member.symbols().stream().anyMatch(this::isWanted)) {
                    add(member);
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
}
