package convoy.coordinator.partition;

import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.LinkOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.AssemblyEditor;
import convoy.common.llvm.ConstantArguments;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleSplitter;
import convoy.common.llvm.SpecialLists;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.common.profile.ExecutionProfile;
import convoy.coordinator.link.LinkedProgram;
import convoy.coordinator.link.OpenLinker;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Cuts a program, as a function of the program and the options alone. */
public final class Partitioner {
    /** Taking a part out of a module reads all its symbols, so beyond this many parts it is done in stages. */
    private static final int MAX_PARTS_AT_ONCE = 128;

    /** It also reads all debug information, which is far more. */
    private static final int MAX_PARTS_WITH_DEBUG_INFORMATION = 12;

    /** In IR instructions: the largest function that is copied because a profile shows many calls. LLVM inlines none larger. */
    private static final int MAX_HOT_COPY = 300;

    private final LlvmModule module;
    private final Map<String, String> units;
    private final Sizes sizes;
    private final int requested;
    private final CodeOptions options;
    private final Set<String> calledOften;
    private final Helpers helpers;
    private final Consumer<Partition> receiver;

    private Partitioner(
            LlvmModule module,
            Map<String, String> units,
            Sizes sizes,
            int requested,
            CodeOptions options,
            Helpers helpers,
            Consumer<Partition> receiver) {
        if (requested < 0 || requested > LinkOptions.MAX_PARTITIONS) {
            throw new ConvoyException("a program can have at most " + LinkOptions.MAX_PARTITIONS + " partitions");
        }
        this.module = module;
        this.units = units;
        this.sizes = sizes;
        this.requested = requested;
        this.options = options;
        ExecutionProfile profile = options.profile();
        this.calledOften = profile == null ? Set.of() : profile.calledOften();
        this.helpers = helpers;
        this.receiver = receiver;
    }

    /**
     * Hands over each partition as soon as it is ready, the largest first. Spoils the program's module.
     *
     * @param requested the number of partitions, or 0 to go by size
     */
    public static void split(
            LinkedProgram program, int requested, CodeOptions options, Helpers helpers, Consumer<Partition> receiver)
            throws InterruptedException {
        Partitioner cutter =
                new Partitioner(program.module(), program.units(), Sizes.TTA, requested, options, helpers, receiver);
        List<Symbol> symbols = program.symbols();
        // The backend refuses file-scope assembly, and need say so only once.
        if (cutter.staysWhole(symbols)
                || !AssemblyEditor.fileScope(program.module()).isEmpty()) {
            cutter.handOverWhole(symbols);
        } else {
            cutter.extract(cutter.plan(cutter.propagateFacts(symbols)));
        }
    }

    /** Likewise for native objects, whose symbols other objects will see. */
    public static void split(
            OpenLinker.Result program,
            int requested,
            CodeOptions options,
            Helpers helpers,
            Consumer<Partition> receiver)
            throws InterruptedException {
        Partitioner cutter =
                new Partitioner(program.module(), program.units(), Sizes.NATIVE, requested, options, helpers, receiver);
        new SpecialLists(program.module()).lowerForElf();
        List<Symbol> symbols = SymbolReader.definitions(program.module());
        if (cutter.staysWhole(symbols)) {
            cutter.handOverWhole(symbols);
        } else {
            symbols = AssemblyTies.add(cutter.propagateFacts(symbols), program.assembly());
            cutter.extract(Promotion.apply(program.module(), symbols, cutter.plan(symbols)));
        }
    }

    private boolean staysWhole(List<Symbol> symbols) {
        return requested == 0 ? size(symbols) <= sizes.whole() : requested == 1;
    }

    private void handOverWhole(List<Symbol> symbols) {
        receiver.accept(new Partition(
                Partition.label(symbols.stream()),
                module.toBitcode(),
                size(symbols),
                symbols.stream().map(Symbol::name).collect(Collectors.toSet())));
    }

    private static long size(List<Symbol> symbols) {
        return symbols.stream().mapToLong(Cluster::weight).sum();
    }

    /** No partition can see these for itself: which arguments are constant, and which variables. */
    private List<Symbol> propagateFacts(List<Symbol> symbols) {
        if (options.level() == OptimizationLevel.O0) {
            return symbols;
        }
        ConstantArguments.propagate(module);
        module.runPasses("globalopt");
        return SymbolReader.definitions(module);
    }

    private List<Plan> plan(List<Symbol> symbols) {
        long largest = sizes.partitionIn(size(symbols));
        List<List<Cluster>> runs = requested == 0
                ? Cuts.bySize(Cluster.group(symbols, units, largest), largest)
                : Cuts.byCount(Cluster.group(symbols, units, size(symbols) / (2L * requested)), requested);
        return Plan.of(runs, symbols, this::isWorthCopying);
    }

    private boolean isWorthCopying(Symbol symbol) {
        if (options.level() == OptimizationLevel.O0) {
            return false;
        }
        return symbol.kind() == Symbol.Kind.FUNCTION
                ? options.runs(CodeOptions.Step.INLINING)
                        && symbol.size() <= (calledOften.contains(symbol.name()) ? MAX_HOT_COPY : sizes.copied())
                : symbol.size() <= Plan.MAX_COPIED_BYTES;
    }

    private void extract(List<Plan> plans) throws InterruptedException {
        extract(
                new ModuleSplitter(module),
                plans.stream()
                        .sorted(Comparator.comparingLong(plan -> -plan.size()))
                        .toList());
    }

    private void extract(ModuleSplitter splitter, List<Plan> plans) throws InterruptedException {
        if (plans.size() <= (splitter.hasDebugInformation() ? MAX_PARTS_WITH_DEBUG_INFORMATION : MAX_PARTS_AT_ONCE)) {
            helpers.map(plans, plan -> takeOut(splitter, plan), receiver);
            return;
        }
        int step = (int) Math.sqrt(plans.size());
        for (int from = 0; from < plans.size(); from += step) {
            List<Plan> stage = plans.subList(from, Math.min(plans.size(), from + step));
            Set<String> contents = new TreeSet<>();
            stage.forEach(plan -> contents.addAll(plan.contents()));
            extract(splitter.narrowedTo(contents), stage);
        }
    }

    private static Partition takeOut(ModuleSplitter splitter, Plan plan) {
        try (LlvmModule part = splitter.extract(plan.exported(), plan.internal(), plan.copies())) {
            return new Partition(plan.label(), part.toBitcode(), plan.size(), plan.contents());
        }
    }
}
