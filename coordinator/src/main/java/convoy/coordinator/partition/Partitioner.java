package convoy.coordinator.partition;

import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.ConstantArguments;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.ModuleSplitter;
import convoy.common.llvm.Symbol;
import convoy.common.llvm.SymbolReader;
import convoy.coordinator.link.LinkedProgram;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Cuts a program, as a function of the program and the options alone. */
public final class Partitioner {
    /** In IR instructions. Up to here, optimizing the program as a whole is worth more than using several cores. */
    private static final long MAX_WHOLE_PROGRAM = 8000;

    private static final long MAX_PARTITION = 4000;

    /** Taking a part out of a module reads all its symbols, so beyond this many parts it is done in stages. */
    private static final int MAX_PARTS_AT_ONCE = 128;

    private Partitioner() {}

    /**
     * Hands over each partition as soon as it is ready, the largest first. Spoils the program's module.
     *
     * @param requested the number of partitions, or 0 to go by size
     */
    public static void split(
            LinkedProgram program, int requested, OptimizationLevel level, Consumer<Partition> receiver) {
        LlvmModule module = program.module();
        long size = program.symbols().stream().mapToLong(Cluster::weight).sum();
        boolean whole = requested == 0 ? size <= MAX_WHOLE_PROGRAM : requested == 1;
        // File-scope assembly may name any symbol.
        if (whole || new ModuleEditor(module).hasFileScopeAssembly()) {
            receiver.accept(new Partition(Partition.label(program.symbols().stream()), module.toBitcode(), size));
            return;
        }
        List<Symbol> symbols = program.symbols();
        boolean optimizing = level != OptimizationLevel.O0;
        if (optimizing) {
            // No partition can see these facts for itself: which variables are constant, and which arguments.
            ConstantArguments.propagate(module);
            module.runPasses("globalopt");
            symbols = SymbolReader.definitions(module);
        }
        List<List<Cluster>> runs = requested == 0
                ? Cuts.bySize(Cluster.group(symbols, program.units(), MAX_PARTITION), MAX_PARTITION)
                : Cuts.byCount(Cluster.group(symbols, program.units(), size / (2L * requested)), requested);
        List<Plan> plans = new ArrayList<>(Plan.of(runs, symbols, optimizing));
        plans.sort(Comparator.comparingLong(plan -> -plan.size()));
        extract(new ModuleSplitter(module), plans, receiver);
    }

    private static void extract(ModuleSplitter splitter, List<Plan> plans, Consumer<Partition> receiver) {
        if (plans.size() <= MAX_PARTS_AT_ONCE) {
            for (Plan plan : plans) {
                try (LlvmModule part = splitter.extract(plan.exported(), plan.internal(), plan.copies())) {
                    receiver.accept(new Partition(plan.label(), part.toBitcode(), plan.size()));
                }
            }
            return;
        }
        int step = (int) Math.sqrt(plans.size());
        for (int from = 0; from < plans.size(); from += step) {
            List<Plan> stage = plans.subList(from, Math.min(plans.size(), from + step));
            Set<String> contents = new TreeSet<>();
            stage.forEach(plan -> contents.addAll(plan.contents()));
            try (LlvmModule part = splitter.extract(contents, List.of(), List.of())) {
                extract(new ModuleSplitter(part), stage, receiver);
            }
        }
    }
}
