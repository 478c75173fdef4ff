package convoy.backend;

import convoy.backend.allocate.Allocation;
import convoy.backend.allocate.Allocator;
import convoy.backend.allocate.CallGraph;
import convoy.backend.allocate.ShrinkWrapping;
import convoy.backend.allocate.Superblocks;
import convoy.backend.analysis.Aliases;
import convoy.backend.analysis.Dominators;
import convoy.backend.analysis.Frequencies;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.analysis.MirVerifier;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.lower.Lowering;
import convoy.backend.mir.Builder;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.optimize.BoundCounters;
import convoy.backend.optimize.CostModel;
import convoy.backend.optimize.DuplicateReturns;
import convoy.backend.optimize.EliminateRedundantLoads;
import convoy.backend.optimize.FormTailCalls;
import convoy.backend.optimize.IfConversion;
import convoy.backend.optimize.InlineBaseCases;
import convoy.backend.optimize.LoopInvariantCodeMotion;
import convoy.backend.optimize.LoopUnrolling;
import convoy.backend.optimize.LoopVersioning;
import convoy.backend.optimize.MergeExits;
import convoy.backend.optimize.ReduceHeight;
import convoy.backend.optimize.SimplifyCfg;
import convoy.backend.optimize.SimplifyConditions;
import convoy.backend.optimize.SinkOffsets;
import convoy.backend.optimize.StrengthReduction;
import convoy.backend.optimize.TailDuplication;
import convoy.backend.optimize.UnguardLoads;
import convoy.backend.optimize.UnrollAndJam;
import convoy.backend.optimize.UnrollSearches;
import convoy.backend.select.Branches;
import convoy.backend.select.CheapenConstants;
import convoy.backend.select.CombineShifts;
import convoy.backend.select.DataFlowExport;
import convoy.backend.select.ExpandBranches;
import convoy.backend.select.FormHardwareLoops;
import convoy.backend.select.FuseOperations;
import convoy.backend.select.InsertFramePointer;
import convoy.backend.select.Legalizer;
import convoy.backend.select.SelectCustomOperations;
import convoy.backend.text.MirPrinter;
import convoy.backend.text.PlanPrinter;
import convoy.common.ConvoyException;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.measure.DataFlow;
import convoy.common.profile.ExecutionProfile;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The pass pipeline: the way of a function through the backend, up to scheduling. */
public final class Passes {
    /** Tests and campaigns run with assertions. A user's compile does not, and so does not pay for the verifier. */
    private static final boolean VERIFIES = Passes.class.desiredAssertionStatus();

    private static final String LOWER = "lower";
    private static final String LEGALIZE = "legalize";
    private static final String EXPAND_BRANCHES = "expand-branches";
    private static final String SELECT_CUSTOM = "select-custom-operations";
    private static final String FORM_SUPERBLOCKS = "form-superblocks";
    private static final String ALLOCATE = "allocate";
    private static final String SPILL = "spill";
    static final String SCHEDULE = "schedule";

    // The parts of allocation that can be switched off.
    static final String ALLOCATE_ACROSS_CALLS = "allocate-across-calls";
    private static final String SHRINK_WRAP = "shrink-wrap";
    private static final String RECOLOR = "recolor";
    private static final String PLACE_SPILLS = "place-spills";

    // The parts of scheduling that can be switched off.
    static final String PIPELINE_LOOPS = "pipeline-loops";
    static final String FILL_DELAY_SLOTS = "fill-delay-slots";

    // The steps on IR that can be switched off. The first works only with a profile.
    static final String INLINE_HOT_CALLS = "inline-hot-calls";
    static final String THREAD_STATE_MACHINES = "thread-state-machines";
    static final String FIND_UNESCAPED = "find-unescaped";

    private enum Need {
        /** Code is wrong, or cannot be scheduled, without it. */
        INDISPENSABLE,
        /** Runs at every level, unless it is switched off. */
        USUAL,
        /** Does not run at {@code -O0} either. */
        OPTIMIZATION
    }

    private record Pass(String name, Need need, BiConsumer<Passes, MirFunction> run) {}

    private static final List<Pass> TABLE = List.of(
            new Pass("simplify", Need.USUAL, Passes::simplify),
            new Pass("select-custom-early", Need.USUAL, Passes::selectCustomEarly),
            new Pass("bound-counters", Need.OPTIMIZATION, (p, function) -> BoundCounters.run(function)),
            new Pass("estimate-frequencies", Need.USUAL, Passes::estimate),
            new Pass("inline-base-cases", Need.OPTIMIZATION, Passes::inlineBaseCases),
            new Pass("hoist-invariants", Need.OPTIMIZATION, (p, function) -> LoopInvariantCodeMotion.hoist(function)),
            new Pass("if-convert", Need.OPTIMIZATION, (p, function) -> p.ifConvert(function, false)),
            new Pass("estimate-if-converted", Need.OPTIMIZATION, Passes::estimate),
            new Pass("unroll", Need.OPTIMIZATION, Passes::unroll),
            new Pass("version-loops", Need.OPTIMIZATION, Passes::versionLoops),
            new Pass("unroll-searches", Need.OPTIMIZATION, Passes::unrollSearches),
            new Pass("simplify-unrolled", Need.OPTIMIZATION, Passes::simplify),
            new Pass("estimate-unrolled", Need.OPTIMIZATION, Passes::estimate),
            new Pass("unroll-and-jam", Need.OPTIMIZATION, Passes::unrollAndJam),
            new Pass("simplify-jammed", Need.OPTIMIZATION, Passes::simplifyJammed),
            new Pass("eliminate-redundant-loads", Need.OPTIMIZATION, Passes::eliminateRedundantLoads),
            new Pass("reduce-strength", Need.OPTIMIZATION, Passes::reduceStrength),
            new Pass(
                    "combine-shifts",
                    Need.OPTIMIZATION,
                    (p, function) -> CombineShifts.run(function, p.machine, p.branches)),
            new Pass(
                    "simplify-conditions",
                    Need.OPTIMIZATION,
                    (p, function) -> SimplifyConditions.run(function, p.machine)),
            new Pass("merge-exits", Need.OPTIMIZATION, Passes::mergeExits),
            new Pass(LEGALIZE, Need.INDISPENSABLE, Passes::legalize),
            new Pass("if-convert-expansions", Need.OPTIMIZATION, (p, function) -> p.ifConvert(function, true)),
            new Pass("hoist-expansions", Need.OPTIMIZATION, (p, function) -> LoopInvariantCodeMotion.hoist(function)),
            new Pass("sink-offsets", Need.OPTIMIZATION, (p, function) -> SinkOffsets.sink(function, p.costModel)),
            new Pass("duplicate-tails", Need.OPTIMIZATION, Passes::duplicateTails),
            new Pass("duplicate-returns", Need.OPTIMIZATION, Passes::duplicateReturns),
            new Pass("form-tail-calls", Need.OPTIMIZATION, Passes::formTailCalls),
            new Pass("form-hardware-loops", Need.OPTIMIZATION, Passes::formHardwareLoops),
            new Pass(EXPAND_BRANCHES, Need.INDISPENSABLE, Passes::expandBranches),
            new Pass("insert-frame-pointer", Need.INDISPENSABLE, Passes::insertFramePointer),
            new Pass("locate-accesses", Need.INDISPENSABLE, Passes::locateAccesses),
            new Pass("unguard-loads", Need.OPTIMIZATION, (p, function) -> UnguardLoads.run(function)),
            new Pass(SELECT_CUSTOM, Need.USUAL, (p, function) -> p.customOperations.select(function)),
            new Pass("reduce-height", Need.OPTIMIZATION, Passes::reduceHeight),
            new Pass(
                    "chain-offsets",
                    Need.OPTIMIZATION,
                    (p, function) -> p.constants(function).chainOffsets()),
            new Pass("fuse-operations", Need.USUAL, Passes::fuseOperations),
            new Pass(
                    "hold-constants",
                    Need.OPTIMIZATION,
                    (p, function) -> p.constants(function).hold()),
            new Pass(
                    "estimate-final",
                    Need.USUAL,
                    (p, function) -> Frequencies.estimate(function, new Loops(function))));

    private final InstructionInfo machine;
    private final SelectCustomOperations customOperations;
    private final CodeOptions options;
    private final CodeModel codeModel;
    private final PassListener listener;
    private final Branches branches;
    private final CostModel costModel;
    private final boolean forSize;

    /** {@code wantsSize} is for a function that is to be small whatever the level. */
    Passes(
            InstructionInfo machine,
            SelectCustomOperations customOperations,
            CodeOptions options,
            CodeModel codeModel,
            boolean wantsSize,
            PassListener listener) {
        this.machine = machine;
        this.customOperations = customOperations;
        this.options = options;
        this.codeModel = codeModel;
        this.listener = listener;
        this.branches = new Branches(machine, codeModel);
        this.costModel = new CostModel(machine);
        this.forSize = options.level() == OptimizationLevel.OS || wantsSize;
    }

    /** The passes from MIR to MIR, in order. */
    public static List<String> names() {
        return TABLE.stream().map(Pass::name).toList();
    }

    /** The passes that can be switched off, in order. */
    public static List<String> optional() {
        return Stream.concat(
                        TABLE.stream()
                                .filter(pass -> pass.need != Need.INDISPENSABLE)
                                .map(Pass::name),
                        Stream.of(
                                INLINE_HOT_CALLS,
                                THREAD_STATE_MACHINES,
                                FIND_UNESCAPED,
                                ALLOCATE_ACROSS_CALLS,
                                SHRINK_WRAP,
                                RECOLOR,
                                PLACE_SPILLS,
                                PIPELINE_LOOPS,
                                FILL_DELAY_SLOTS))
                .toList();
    }

    /** All that a {@link PassListener} can hear of, in order: the passes and the phases around them. */
    public static List<String> stages() {
        return Stream.of(List.of(LOWER), names(), List.of(FORM_SUPERBLOCKS, ALLOCATE, SPILL, SCHEDULE))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether a stage's text is MIR, which the parser reads, rather than a listing. */
    public static boolean leavesMir(String stage) {
        return stages().indexOf(stage) < stages().indexOf(ALLOCATE);
    }

    /** Throws, listing those that can, unless all of these passes can be switched off. */
    public static void checkOptional(List<String> names) {
        for (String name : names) {
            if (!optional().contains(name)) {
                throw new ConvoyException((stages().contains(name)
                                ? "the pass '" + name + "' is indispensable"
                                : "there is no pass '" + name + "'")
                        + "; these can be switched off: " + String.join(", ", optional()));
            }
        }
    }

    /** Everything up to allocation. */
    MirFunction prepare(IrFunction source, boolean inSourceOrder) {
        MirFunction function = lower(source, inSourceOrder);
        TABLE.forEach(pass -> run(pass, function));
        return function;
    }

    /** What the selection of custom operations would see of a function that a profile has counted. */
    DataFlow survey(IrFunction source) {
        MirFunction function = lower(source, /* inSourceOrder= */ false);
        int legalize = names().indexOf(LEGALIZE);
        TABLE.subList(0, legalize).forEach(pass -> run(pass, function));
        Frequencies.estimate(function, new Loops(function));
        List<DataFlow.Expansion> expansions = DataFlowExport.expansions(function, machine, source.calls());
        TABLE.subList(legalize, names().indexOf(SELECT_CUSTOM)).forEach(pass -> run(pass, function));
        function.tidy();
        Frequencies.estimate(function, new Loops(function));
        return new DataFlow(DataFlowExport.blocks(function, machine, source.calls()), expansions);
    }

    /** Whether a part of allocation that can be switched off is to run. */
    static boolean refines(CodeOptions options, String name) {
        return options.level() != OptimizationLevel.O0
                && !options.disabledPasses().contains(name);
    }

    MirFunction lower(IrFunction source, boolean inSourceOrder) {
        long start = System.nanoTime();
        MirFunction function = Lowering.lower(source, machine, codeModel, forSize, inSourceOrder);
        ExecutionProfile profile = options.profile();
        if (profile != null && source.calls() >= 0) {
            function.callsPerCycle = (double) source.calls() / Math.max(1, profile.cycles());
        }
        finish(LOWER, function, start);
        return function;
    }

    /** Runs one pass, unless the options leave it out. */
    void run(String name, MirFunction function) {
        run(TABLE.get(names().indexOf(name)), function);
    }

    private void run(Pass pass, MirFunction function) {
        boolean wanted = pass.need != Need.OPTIMIZATION || options.level() != OptimizationLevel.O0;
        if (wanted && !options.disabledPasses().contains(pass.name)) {
            long start = System.nanoTime();
            pass.run.accept(this, function);
            finish(pass.name, function, start);
        }
    }

    /** Allocates and spills a function that has been through the passes. */
    FunctionPlan plan(MirFunction function, CallGraph callGraph) {
        boolean computesTargets = function.blocks.stream().anyMatch(block -> block.end.op == Op.JUMP_TO);
        int jumpRegisters = Math.max(branches.operandRegisters(), computesTargets ? 1 : 0);
        long start = System.nanoTime();
        Superblocks superblocks = refines(options, SHRINK_WRAP) && !forSize && callGraph.mustSave(function)
                ? ShrinkWrapping.formSuperblocks(function, machine.target.convention())
                : new Superblocks(function);
        finish(FORM_SUPERBLOCKS, function, start);

        start = System.nanoTime();
        Set<Allocator.Refinement> refinements = EnumSet.noneOf(Allocator.Refinement.class);
        if (refines(options, RECOLOR)) {
            refinements.add(Allocator.Refinement.RECOLOR);
        }
        if (refines(options, PLACE_SPILLS)) {
            refinements.add(Allocator.Refinement.PLACE_SPILLS);
        }
        Allocation allocation =
                Allocator.allocate(superblocks, machine, callGraph, jumpRegisters, forSize, refinements);
        report(ALLOCATE, function, start, () -> PlanPrinter.allocation(allocation, machine));

        start = System.nanoTime();
        FunctionPlan plan = new FunctionPlan(machine, allocation, codeModel, forSize);
        plan.dependenceGraphs();
        report(SPILL, function, start, () -> PlanPrinter.spilled(plan));
        return plan;
    }

    /** The listener comes first, so that a dump shows what the verifier refuses. */
    private void finish(String stage, MirFunction function, long start) {
        report(stage, function, start, () -> MirPrinter.print(function, machine));
        if (VERIFIES) {
            verify(stage, function);
        }
    }

    private void report(String stage, MirFunction function, long start, Supplier<String> text) {
        listener.after(function.name, stage, System.nanoTime() - start, text);
    }

    /** Throws unless a function is as a stage must leave it. */
    void verify(String stage, MirFunction function) {
        List<String> done = stages().subList(0, stages().indexOf(stage) + 1);
        List<MirVerifier.Fault> faults = done.contains(LEGALIZE)
                ? MirVerifier.checkLegal(function, machine, !done.contains(EXPAND_BRANCHES) || branches.exist())
                : MirVerifier.check(function);
        if (!faults.isEmpty()) {
            MirVerifier.Fault fault = faults.get(0);
            Node node = fault.node();
            throw new ConvoyException("the MIR failed verification after " + stage + ", which is a fault in Convoy: "
                    + fault.block()
                    + (node == null ? "" : ", '" + new MirPrinter(function, machine).line(node, fault.block()) + "'")
                    + ": " + fault.problem());
        }
    }

    private void simplify(MirFunction function) {
        SimplifyCfg.simplify(function);
        KnownBits.analyze(function);
        new Builder(function).rebuildAll(new Dominators(function)::dominates);
        SimplifyCfg.simplify(function);
    }

    private void selectCustomEarly(MirFunction function) {
        if (!options.disabledPasses().contains(SELECT_CUSTOM)) {
            customOperations.selectEarly(function);
        }
    }

    private void estimate(MirFunction function) {
        Frequencies.estimate(function, SimplifyCfg.withPreheaders(function));
    }

    private void inlineBaseCases(MirFunction function) {
        if (!forSize) {
            InlineBaseCases.run(function);
        }
    }

    private void ifConvert(MirFunction function, boolean legalized) {
        IfConversion.run(function, () -> legalized ? legalizer(function) : new Builder(function), costModel, forSize);
    }

    private int unrollThreshold() {
        return growsCode() ? options.unrollThreshold() : 0;
    }

    private boolean growsCode() {
        return !forSize && options.level() != OptimizationLevel.O1;
    }

    private void unroll(MirFunction function) {
        LoopUnrolling.run(function, costModel, unrollThreshold());
    }

    private void versionLoops(MirFunction function) {
        LoopVersioning.run(function, costModel, unrollThreshold());
    }

    private void unrollSearches(MirFunction function) {
        if (unrollThreshold() != 0) {
            UnrollSearches.run(function, costModel);
        }
    }

    private void mergeExits(MirFunction function) {
        if (growsCode()) {
            MergeExits.run(function, costModel);
        }
    }

    private void reduceHeight(MirFunction function) {
        if (!forSize) {
            ReduceHeight.run(function, legalizer(function), costModel);
        }
    }

    private void unrollAndJam(MirFunction function) {
        UnrollAndJam.run(function, costModel, unrollThreshold());
    }

    private void simplifyJammed(MirFunction function) {
        if (function.blocks.stream().anyMatch(block -> block.interleaved)) {
            simplify(function);
            estimate(function);
        }
    }

    private void eliminateRedundantLoads(MirFunction function) {
        EliminateRedundantLoads.drop(function, costModel);
    }

    private void reduceStrength(MirFunction function) {
        StrengthReduction.run(function, machine, codeModel);
    }

    private Legalizer legalizer(MirFunction function) {
        return new Legalizer(function, machine, forSize);
    }

    private void legalize(MirFunction function) {
        legalizer(function).rebuildAll(new Dominators(function)::dominates);
        SimplifyCfg.simplify(function);
    }

    private void duplicateTails(MirFunction function) {
        if (growsCode()) {
            TailDuplication.run(function, () -> legalizer(function), costModel);
        }
    }

    private void duplicateReturns(MirFunction function) {
        DuplicateReturns.run(function, new FormTailCalls(function, machine, codeModel), forSize);
    }

    private void formTailCalls(MirFunction function) {
        new FormTailCalls(function, machine, codeModel).run();
    }

    private void formHardwareLoops(MirFunction function) {
        FormHardwareLoops.run(legalizer(function), codeModel, body -> !forSize && costModel.waitsMuch(body));
    }

    private void expandBranches(MirFunction function) {
        if (!branches.exist()) {
            ExpandBranches.run(legalizer(function));
        }
    }

    private void insertFramePointer(MirFunction function) {
        InsertFramePointer.run(function, machine.target.convention());
    }

    /**
     * Records what the scheduler needs to know of addresses, before fusion hides it. It also replaces what earlier
     * passes recorded, and drops the alias scopes that would mislead the modulo scheduler.
     */
    private void locateAccesses(MirFunction function) {
        Loops loops = new Loops(function);
        Aliases.locate(function, loops);
        for (Loop loop : loops.innerFirst) {
            if (loop.blocks.size() == 1) {
                LoopUnrolling.dropInnerScopes(loop.header);
            }
        }
    }

    private CheapenConstants constants(MirFunction function) {
        return new CheapenConstants(function, machine, codeModel);
    }

    private void fuseOperations(MirFunction function) {
        FuseOperations.run(function, machine, branches);
    }
}
