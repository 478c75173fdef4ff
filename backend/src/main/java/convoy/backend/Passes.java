package convoy.backend;

import convoy.backend.allocate.Allocation;
import convoy.backend.allocate.Allocator;
import convoy.backend.allocate.Superblocks;
import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Dominators;
import convoy.backend.analysis.Frequencies;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.lower.Lowering;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Op;
import convoy.backend.optimize.CostModel;
import convoy.backend.optimize.DuplicateReturns;
import convoy.backend.optimize.EliminateRedundantLoads;
import convoy.backend.optimize.IfConversion;
import convoy.backend.optimize.InlineBaseCases;
import convoy.backend.optimize.LoopInvariantCodeMotion;
import convoy.backend.optimize.LoopUnrolling;
import convoy.backend.optimize.SimplifyCfg;
import convoy.backend.optimize.SinkOffsets;
import convoy.backend.optimize.StrengthReduction;
import convoy.backend.optimize.UnrollAndJam;
import convoy.backend.select.Branches;
import convoy.backend.select.CheapenConstants;
import convoy.backend.select.ExpandBranches;
import convoy.backend.select.FormHardwareLoops;
import convoy.backend.select.Fusion;
import convoy.backend.select.InsertFramePointer;
import convoy.backend.select.Legalizer;
import convoy.backend.select.SelectCustomOperations;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.llvm.ir.IrFunction;
import java.util.List;
import java.util.function.Consumer;

/** The way of a function through the backend. */
final class Passes {
    /** Names a pass after which every function is printed to standard error, or {@code all}. */
    private static final String DUMP = System.getProperty("convoy.dump", "");

    private record Pass(String name, boolean optimizes, Consumer<MirFunction> run) {}

    private final InstructionInfo machine;
    private final SelectCustomOperations customOperations;
    private final CodeOptions options;
    private final CodeModel codeModel;
    private final Branches branches;
    private final CostModel costModel;
    private final boolean forSize;
    private final boolean optimizing;

    Passes(
            InstructionInfo machine,
            SelectCustomOperations customOperations,
            CodeOptions options,
            CodeModel codeModel,
            IrFunction irFunction) {
        this.machine = machine;
        this.customOperations = customOperations;
        this.options = options;
        this.codeModel = codeModel;
        this.branches = new Branches(machine, codeModel);
        this.costModel = new CostModel(machine);
        this.forSize = options.level() == OptimizationLevel.OS || irFunction.optimizeForSize();
        this.optimizing = options.level() != OptimizationLevel.O0;
    }

    private List<Pass> table() {
        int unrollThreshold = forSize || options.level() == OptimizationLevel.O1 ? 0 : options.unrollThreshold();
        return List.of(
                new Pass("simplify", false, this::simplify),
                new Pass("custom-operations", false, customOperations::select),
                new Pass("estimate", false, Passes::estimate),
                new Pass("base-cases", true, forSize ? function -> {} : InlineBaseCases::run),
                new Pass("hoist", true, LoopInvariantCodeMotion::hoist),
                new Pass(
                        "if-convert",
                        true,
                        function -> IfConversion.run(function, () -> new Builder(function), costModel, forSize)),
                new Pass("estimate", true, Passes::estimate),
                new Pass("unroll", true, function -> LoopUnrolling.run(function, costModel, unrollThreshold)),
                new Pass("simplify-unrolled", true, this::simplify),
                new Pass("estimate", true, Passes::estimate),
                new Pass("jam", true, function -> UnrollAndJam.run(function, costModel, unrollThreshold)),
                new Pass("simplify-jammed", true, this::simplifyJammed),
                new Pass("repeated-loads", true, function -> EliminateRedundantLoads.drop(function, costModel)),
                new Pass("reduce-strength", true, function -> StrengthReduction.run(function, machine, codeModel)),
                new Pass("legalize", false, this::legalize),
                new Pass(
                        "if-convert-expansions",
                        true,
                        function -> IfConversion.run(
                                function, () -> new Legalizer(function, machine, forSize), costModel, forSize)),
                new Pass("hoist-expansions", true, LoopInvariantCodeMotion::hoist),
                new Pass("sink-offsets", true, function -> SinkOffsets.sink(function, costModel)),
                new Pass("returns", true, function -> DuplicateReturns.run(function, machine, codeModel, forSize)),
                new Pass(
                        "hardware-loops",
                        true,
                        function -> FormHardwareLoops.run(
                                new Legalizer(function, machine, forSize),
                                codeModel,
                                body -> !forSize && costModel.waitsMuch(body))),
                new Pass("computed-jumps", false, this::computeJumps),
                new Pass(
                        "frame-pointer",
                        false,
                        function -> InsertFramePointer.run(function, machine.target.convention())),
                new Pass("locate", false, Passes::locate),
                new Pass(
                        "chain-offsets",
                        true,
                        function -> new CheapenConstants(function, machine, codeModel).chainOffsets()),
                new Pass("fuse", false, function -> Fusion.run(function, machine, branches)),
                new Pass(
                        "hold-constants",
                        true,
                        function -> new CheapenConstants(function, machine, codeModel).holdInLoops()),
                new Pass("final", false, this::finish));
    }

    /** Everything up to scheduling. */
    FunctionPlan plan(IrFunction irFunction) {
        MirFunction function = Lowering.lower(irFunction, machine, codeModel, forSize);
        for (Pass pass : table()) {
            if (optimizing || !pass.optimizes) {
                pass.run.accept(function);
            }
            if (DUMP.equals(pass.name) || DUMP.equals("all")) {
                System.err.println("after " + pass.name + ": " + function);
            }
        }
        boolean returns =
                function.blocks.stream().anyMatch(block -> block.end.op == Op.RETURN || block.end.op == Op.TAIL_CALL);
        boolean computesTargets = function.blocks.stream().anyMatch(block -> block.end.op == Op.JUMP_TO);
        int jumpRegisters = Math.max(branches.operandRegisters(), computesTargets ? 1 : 0);
        Allocation allocation = Allocator.allocate(new Superblocks(function), machine, jumpRegisters, returns, forSize);
        FunctionPlan plan = new FunctionPlan(machine, allocation, codeModel, forSize);
        plan.dependenceGraphs();
        return plan;
    }

    private void simplify(MirFunction function) {
        SimplifyCfg.simplify(function);
        KnownBits.analyze(function);
        new Builder(function).rebuildAll(new Dominators(function)::dominates);
        SimplifyCfg.simplify(function);
    }

    private void simplifyJammed(MirFunction function) {
        if (function.blocks.stream().anyMatch(block -> block.interleaved)) {
            simplify(function);
            estimate(function);
        }
    }

    private static void estimate(MirFunction function) {
        Frequencies.estimate(function, SimplifyCfg.withPreheaders(function));
    }

    private void legalize(MirFunction function) {
        new Legalizer(function, machine, forSize).rebuildAll(new Dominators(function)::dominates);
        SimplifyCfg.simplify(function);
    }

    /** Records what the scheduler needs to know of addresses, before fusion hides it. */
    private static void locate(MirFunction function) {
        Loops loops = new Loops(function);
        Aliases.locate(function, loops);
        for (Loop loop : loops.innerFirst) {
            if (loop.blocks.size() == 1) {

                LoopUnrolling.dropInnerScopes(loop.header);
            }
        }
    }

    private void computeJumps(MirFunction function) {
        if (!branches.exist()) {
            ExpandBranches.run(new Legalizer(function, machine, forSize));
        }
    }

    private void finish(MirFunction function) {
        Frequencies.estimate(function, new Loops(function));
    }
}
