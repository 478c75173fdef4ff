package convoy.worker.backend;

import convoy.common.ir.IrFunction;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.SizeClass;
import convoy.worker.backend.allocate.Allocation;
import convoy.worker.backend.allocate.Allocator;
import convoy.worker.backend.allocate.Regions;
import convoy.worker.backend.analysis.Aliases;
import convoy.worker.backend.analysis.Dominators;
import convoy.worker.backend.analysis.Frequencies;
import convoy.worker.backend.analysis.Loop;
import convoy.worker.backend.analysis.Loops;
import convoy.worker.backend.flow.FunctionPlan;
import convoy.worker.backend.lower.Lowering;
import convoy.worker.backend.mir.Builder;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.KnownBits;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.optimize.BaseCases;
import convoy.worker.backend.optimize.ControlFlow;
import convoy.worker.backend.optimize.IfConversion;
import convoy.worker.backend.optimize.Invariants;
import convoy.worker.backend.optimize.Jamming;
import convoy.worker.backend.optimize.Offsets;
import convoy.worker.backend.optimize.RepeatedLoads;
import convoy.worker.backend.optimize.Returns;
import convoy.worker.backend.optimize.StrengthReduction;
import convoy.worker.backend.optimize.Throughput;
import convoy.worker.backend.optimize.Unrolling;
import convoy.worker.backend.select.Branches;
import convoy.worker.backend.select.ComputedJumps;
import convoy.worker.backend.select.Constants;
import convoy.worker.backend.select.CustomOperations;
import convoy.worker.backend.select.FramePointer;
import convoy.worker.backend.select.Fusion;
import convoy.worker.backend.select.HardwareLoops;
import convoy.worker.backend.select.Legalizer;
import convoy.worker.backend.select.Repertoire;
import java.util.List;
import java.util.function.Consumer;

/** The way of a function through the backend. */
final class Passes {
    /** Names a pass after which every function is printed to standard error, or {@code all}. */
    private static final String DUMP = System.getProperty("convoy.dump", "");

    private record Pass(String name, boolean optimizes, Consumer<Graph> run) {}

    private final Repertoire machine;
    private final CustomOperations customOperations;
    private final CodeOptions options;
    private final SizeClass sizeClass;
    private final Branches branches;
    private final Throughput throughput;
    private final boolean forSize;
    private final boolean optimizing;

    Passes(
            Repertoire machine,
            CustomOperations customOperations,
            CodeOptions options,
            SizeClass sizeClass,
            IrFunction function) {
        this.machine = machine;
        this.customOperations = customOperations;
        this.options = options;
        this.sizeClass = sizeClass;
        this.branches = new Branches(machine, sizeClass);
        this.throughput = new Throughput(machine);
        this.forSize = options.level() == OptimizationLevel.OS || function.optimizeForSize();
        this.optimizing = options.level() != OptimizationLevel.O0;
    }

    private List<Pass> table() {
        int unrollThreshold = forSize || options.level() == OptimizationLevel.O1 ? 0 : options.unrollThreshold();
        return List.of(
                new Pass("simplify", false, this::simplify),
                new Pass("custom-operations", false, customOperations::select),
                new Pass("estimate", false, Passes::estimate),
                new Pass("base-cases", true, forSize ? graph -> {} : BaseCases::run),
                new Pass("hoist", true, Invariants::hoist),
                new Pass(
                        "if-convert",
                        true,
                        graph -> IfConversion.run(graph, () -> new Builder(graph), throughput, forSize)),
                new Pass("estimate", true, Passes::estimate),
                new Pass("unroll", true, graph -> Unrolling.run(graph, throughput, unrollThreshold)),
                new Pass("simplify-unrolled", true, this::simplify),
                new Pass("estimate", true, Passes::estimate),
                new Pass("jam", true, graph -> Jamming.run(graph, throughput, unrollThreshold)),
                new Pass("simplify-jammed", true, this::simplifyJammed),
                new Pass("repeated-loads", true, graph -> RepeatedLoads.drop(graph, throughput)),
                new Pass("reduce-strength", true, graph -> StrengthReduction.run(graph, machine, sizeClass)),
                new Pass("legalize", false, this::legalize),
                new Pass(
                        "if-convert-expansions",
                        true,
                        graph -> IfConversion.run(
                                graph, () -> new Legalizer(graph, machine, forSize), throughput, forSize)),
                new Pass("hoist-expansions", true, Invariants::hoist),
                new Pass("sink-offsets", true, graph -> Offsets.sink(graph, throughput)),
                new Pass("returns", true, graph -> Returns.run(graph, machine, sizeClass, forSize)),
                new Pass(
                        "hardware-loops",
                        true,
                        graph -> HardwareLoops.run(
                                new Legalizer(graph, machine, forSize),
                                sizeClass,
                                body -> !forSize && throughput.waitsMuch(body))),
                new Pass("computed-jumps", false, this::computeJumps),
                new Pass("frame-pointer", false, graph -> FramePointer.run(graph, machine.target.convention())),
                new Pass("locate", false, Passes::locate),
                new Pass("chain-offsets", true, graph -> new Constants(graph, machine, sizeClass).chainOffsets()),
                new Pass("fuse", false, graph -> Fusion.run(graph, machine, branches)),
                new Pass("hold-constants", true, graph -> new Constants(graph, machine, sizeClass).holdInLoops()),
                new Pass("final", false, this::finish));
    }

    /** Everything up to scheduling. */
    FunctionPlan plan(IrFunction function) {
        Graph graph = Lowering.lower(function, machine, sizeClass, forSize);
        for (Pass pass : table()) {
            if (optimizing || !pass.optimizes) {
                pass.run.accept(graph);
            }
            if (DUMP.equals(pass.name) || DUMP.equals("all")) {
                System.err.println("after " + pass.name + ": " + graph);
            }
        }
        boolean returns =
                graph.blocks.stream().anyMatch(block -> block.end.op == Op.RETURN || block.end.op == Op.TAIL_CALL);
        boolean computesTargets = graph.blocks.stream().anyMatch(block -> block.end.op == Op.JUMP_TO);
        int jumpRegisters = Math.max(branches.operandRegisters(), computesTargets ? 1 : 0);
        Allocation allocation = Allocator.allocate(new Regions(graph), machine, jumpRegisters, returns, forSize);
        FunctionPlan plan = new FunctionPlan(machine, allocation, sizeClass, forSize);
        plan.flows();
        return plan;
    }

    private void simplify(Graph graph) {
        ControlFlow.simplify(graph);
        KnownBits.analyze(graph);
        new Builder(graph).rebuildAll(new Dominators(graph)::dominates);
        ControlFlow.simplify(graph);
    }

    private void simplifyJammed(Graph graph) {
        if (graph.blocks.stream().anyMatch(block -> block.interleaved)) {
            simplify(graph);
            estimate(graph);
        }
    }

    private static void estimate(Graph graph) {
        Frequencies.estimate(graph, ControlFlow.withPreheaders(graph));
    }

    private void legalize(Graph graph) {
        new Legalizer(graph, machine, forSize).rebuildAll(new Dominators(graph)::dominates);
        ControlFlow.simplify(graph);
    }

    /** Records what the scheduler needs to know of addresses, before fusion hides it. */
    private static void locate(Graph graph) {
        Loops loops = new Loops(graph);
        Aliases.locate(graph, loops);
        for (Loop loop : loops.innerFirst) {
            if (loop.blocks.size() == 1) {

                Unrolling.dropInnerScopes(loop.header);
            }
        }
    }

    private void computeJumps(Graph graph) {
        if (!branches.exist()) {
            ComputedJumps.run(new Legalizer(graph, machine, forSize));
        }
    }

    private void finish(Graph graph) {
        Frequencies.estimate(graph, new Loops(graph));
    }
}
