package convoy.coordinator.reassemble;

import convoy.common.ConvoyException;
import convoy.common.job.CodeModel;
import convoy.common.job.Diagnostic;
import convoy.common.job.LinkOptions;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.LocalNames;
import convoy.common.program.ObjectFile;
import convoy.common.program.Program;
import convoy.coordinator.link.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One attempt to make a program of a set of objects. */
public final class Reassembly {
    private static final int STACK_ALIGNMENT = 16;

    private final List<LinkObject> objects;
    private final Machine machine;
    private final OperationSet operations;
    private final LinkOptions options;
    private final AddressSpace mainSpace;
    private final SymbolTable symbols;
    private final Definition endOfData;
    private final Definition stackTop = Definition.absolute(Names.STACK_TOP);
    private final Definition lastAddress = Definition.absolute(Names.LAST_ADDRESS);
    private final Set<Definition> live = new HashSet<>();
    private final Set<String> even = new HashSet<>();
    private final Set<String> inlinable = new HashSet<>();
    private final Map<String, String> missing = new LinkedHashMap<>();

    /** How the layout ended. */
    public sealed interface Outcome {}

    public record Done(Program program, String map, List<Diagnostic> diagnostics) implements Outcome {}

    /** These objects, by name, must be compiled again for at least these classes. */
    public record Outgrown(Map<String, CodeModel> needed) implements Outcome {}

    /** {@code substitution} gives the symbol that a reference to a global name reaches. */
    public Reassembly(
            List<LinkObject> objects,
            List<String> roots,
            UnaryOperator<String> substitution,
            Machine machine,
            OperationSet operations,
            LinkOptions options) {
        this.objects = objects;
        this.machine = machine;
        this.operations = operations;
        this.options = options;
        this.mainSpace = machine.dataSpace(0)
                .orElseThrow(() -> new ConvoyException("the machine has no data address space with the id 0"));
        this.symbols = new SymbolTable(objects, substitution);
        this.endOfData = Definition.of(
                null,
                new ObjectFile.Datum(
                        Names.END_OF_DATA, ObjectFile.Binding.GLOBAL, mainSpace.name(), 1, 1, null, List.of()));
        symbols.provide(endOfData);
        symbols.provide(stackTop);
        symbols.provide(lastAddress);
        Deque<Definition> pending = new ArrayDeque<>();
        roots.forEach(root -> reach(null, root, pending));
        while (!pending.isEmpty()) {
            Definition user = pending.remove();
            user.references().forEach(symbol -> reach(user, symbol, pending));
        }
    }

    private void reach(@Nullable Definition user, String symbol, Deque<Definition> pending) {
        SymbolTable.Target target = symbols.find(user == null ? null : user.owner(), symbol);
        if (target == null) {
            missing.putIfAbsent(symbol, user == null ? "" : user.name());
        } else if (live.add(target.definition())) {
            pending.add(target.definition());
        }
    }

    /** The undefined symbols that reachable code or data uses, each with one user; empty for a root. */
    public Map<String, String> missing() {
        return missing;
    }

    /** Has these functions start at even addresses. */
    public void alignEvenly(Set<String> functions) {
        functions.forEach(name -> even.add(LocalNames.unqualified(name)));
    }

    /** Has the program say that these functions may also have been inlined. */
    public void markInlinable(Set<String> functions) {
        inlinable.addAll(functions);
    }

    /** Lays out a program that misses nothing. */
    public Outcome layOut() {
        List<Definition> procedures = liveProcedures();
        PortLimits limits = new PortLimits(machine, operations, procedures);
        AddressSpace codeSpace = limits.reachable(machine.codeSpace().orElseThrow());
        placeCode(procedures, codeSpace, limits);
        List<DataLayout> layouts = placeData(limits);

        Definition last = procedures.get(procedures.size() - 1);
        Relocator relocator = new Relocator(symbols, machine, codeSpace, (int) (last.address() + last.size()));
        List<Instruction> code = new ArrayList<>();
        procedures.forEach(procedure -> relocator.append(procedure, code));
        if (!relocator.outgrown().isEmpty()) {
            return new Outgrown(relocator.outgrown());
        }
        List<Program.DataSection> sections = new ArrayList<>();
        List<Definition> data = new ArrayList<>();
        for (DataLayout layout : layouts) {
            sections.addAll(layout.sections(relocator));
            data.addAll(layout.data());
        }
        sections.add(new Program.DataSection(mainSpace.name(), endOfData.address(), 1, null, List.of()));
        data.add(endOfData);

        Labels labels = new Labels(procedures, data);
        List<Program.DataLabel> dataLabels = new ArrayList<>(labels.ofData());
        dataLabels.add(new Program.DataLabel(Program.NULL_IS_RESERVED, mainSpace.name(), endOfData.address(), true));
        Program program = new Program(
                code,
                labels.ofProcedures(),
                List.of(),
                sections,
                dataLabels,
                procedures.get(0).owner().file().stackPointer(),
                procedures.stream()
                        .filter(procedure -> !procedure.probeMap().isEmpty())
                        .map(procedure -> new Program.CodeLabel(procedure.probeMap(), (int) procedure.address()))
                        .toList(),
                procedures.stream()
                        .filter(procedure -> inlinable.contains(LocalNames.unqualified(procedure.name())))
                        .map(procedure -> (int) procedure.address())
                        .toList(),
                new DebugLinker(symbols, live).link(objects));
        List<Diagnostic> diagnostics = new ArrayList<>();
        if (relocator.splitCodeAddress() && codeSpace.minAddress() != 0) {
            diagnostics.add(new Diagnostic(
                    Diagnostic.Severity.WARNING,
                    "no immediate holds a whole instruction address, so the program cannot be moved to the min-address"
                            + " of '" + codeSpace.name() + "'; it runs only in a simulator"));
        }
        return new Done(program, options.map() ? labels.map(codeSpace, layouts, stackTop.address()) : "", diagnostics);
    }

    private List<Definition> liveProcedures() {
        Definition start = symbols.get(null, Names.START).definition();
        if (!start.isProcedure()) {
            throw new ConvoyException("'" + Names.START + "' must be a function");
        }
        List<Definition> procedures = new ArrayList<>(List.of(start));
        for (Definition definition : symbols.definitions()) {
            if (definition.isProcedure() && live.contains(definition) && !definition.equals(start)) {
                procedures.add(definition);
            }
        }
        return procedures;
    }

    private void placeCode(List<Definition> procedures, AddressSpace space, PortLimits limits) {
        long next = 0;
        for (Definition procedure : procedures) {
            if (even.contains(LocalNames.unqualified(procedure.name()))) {
                if (space.minAddress() % 2 != 0) {
                    throw new ConvoyException(
                            "a pointer to the member function " + LocalNames.listed(List.of(procedure.name()))
                                    + " needs an even min-address in the address space '" + space.name() + "'");
                }
                next = DataLayout.alignUp(next, 2);
            }
            procedure.place(next);
            next += procedure.size();
        }
        long lastIndex = DataLayout.lastAddress(space, machine) - space.minAddress();
        if (next - 1 > lastIndex) {
            Definition largest = Collections.max(procedures, Comparator.comparingLong(Definition::size));
            throw new CodeTooLarge(
                    "the program's code is too large for the address space '" + space.name() + "': "
                            + next + " instructions do not fit in " + (lastIndex + 1) + "; the largest function is '"
                            + LocalNames.unqualified(largest.name()) + "', with " + largest.size(),
                    limits.remedy(space));
        }
    }

    private List<DataLayout> placeData(PortLimits limits) {
        for (LinkOptions.DataStart given : options.dataStarts()) {
            if (!given.space().isEmpty()
                    && machine.dataSpaces().stream()
                            .noneMatch(space -> space.name().equals(given.space()))) {
                throw new ConvoyException(
                        "--data-start: the machine has no data address space '" + given.space() + "'");
            }
        }
        List<DataLayout> layouts = new ArrayList<>();
        for (AddressSpace space : machine.dataSpaces()) {
            List<Definition> contents = symbols.definitions().stream()
                    .filter(definition -> definition.isDatum()
                            && live.contains(definition)
                            && definition.datum().space().equals(space.name()))
                    .toList();
            layouts.add(limits.explaining(space, () -> {
                DataLayout layout = new DataLayout(limits.reachable(space), contents, machine, options);
                if (space.equals(mainSpace)) {
                    placeHeapAndStack(layout.space(), layout.end());
                }
                return layout;
            }));
        }
        return layouts;
    }

    private void placeHeapAndStack(AddressSpace reachable, long end) {
        long last = DataLayout.lastAddress(reachable, machine);
        long requested = options.initialStackPointer();
        boolean given = requested != LinkOptions.TOP_OF_MEMORY;
        if (given && (requested <= mainSpace.minAddress() || requested - 1 > last)) {
            throw new ConvoyException("--init-sp: " + requested + " is outside the address space '" + mainSpace.name()
                    + "' (" + mainSpace.minAddress() + " to " + last + ")");
        }
        long top = (given ? Math.min(requested, last) : last) / STACK_ALIGNMENT * STACK_ALIGNMENT;
        long heap = DataLayout.alignUp(end, Long.BYTES);
        boolean stackBelowData = top <= DataLayout.start(mainSpace, machine, options);
        if (heap > last || (heap >= top && !stackBelowData)) {
            throw new ConvoyException("the program's data is too large for the address space '" + mainSpace.name()
                    + "': it ends at address " + end + ", which leaves no room for a stack below " + top);
        }
        endOfData.place(heap);
        stackTop.place(top);
        lastAddress.place(last);
    }
}
