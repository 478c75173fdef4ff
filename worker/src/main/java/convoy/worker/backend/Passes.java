package convoy.worker.backend;

import convoy.common.ConvoyException;
import convoy.common.ir.IrFunction;
import convoy.common.ir.IrModule;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.SizeClass;
import convoy.common.program.Instruction;
import convoy.common.program.legality.Legality;
import convoy.worker.backend.allocate.Allocation;
import convoy.worker.backend.allocate.Allocator;
import convoy.worker.backend.allocate.Regions;
import convoy.worker.backend.analysis.Aliases;
import convoy.worker.backend.analysis.Dominators;
import convoy.worker.backend.analysis.Frequencies;
import convoy.worker.backend.analysis.Loops;
import convoy.worker.backend.emit.Assembly;
import convoy.worker.backend.emit.FunctionCode;
import convoy.worker.backend.flow.CodeAddresses;
import convoy.worker.backend.flow.FunctionPlan;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.lower.Lowering;
import convoy.worker.backend.mir.Builder;
import convoy.worker.backend.mir.Graph;
import convoy.worker.backend.mir.KnownBits;
import convoy.worker.backend.mir.Op;
import convoy.worker.backend.optimize.ControlFlow;
import convoy.worker.backend.plugin.Target;
import convoy.worker.backend.schedule.Schedule;
import convoy.worker.backend.schedule.Search;
import convoy.worker.backend.select.Branches;
import convoy.worker.backend.select.ComputedJumps;
import convoy.worker.backend.select.CustomOperations;
import convoy.worker.backend.select.FramePointer;
import convoy.worker.backend.select.Fusion;
import convoy.worker.backend.select.Legalizer;
import convoy.worker.backend.select.Repertoire;
import convoy.worker.backend.verify.Replay;
import convoy.worker.backend.verify.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The way of a function through the backend. */
final class Passes {
    private final Repertoire machine;
    private final Legality legality;
    private final Replay replay;
    private final CodeOptions options;
    private final SizeClass sizeClass;
    private final Branches branches;
    private final CustomOperations customOperations;

    Passes(
            Target target,
            Replay replay,
            CodeOptions options,
            SizeClass sizeClass,
            IrModule module,
            Consumer<Diagnostic> diagnostics) {
        this.machine = new Repertoire(target);
        this.legality = Legality.of(target.machine(), target.operations());
        this.replay = replay;
        this.customOperations = new CustomOperations(machine);
        this.options = options;
        this.sizeClass = sizeClass;
        this.branches = new Branches(machine, sizeClass);
    }

    FunctionCode compile(IrFunction function) {
        boolean forSize = options.level() == OptimizationLevel.OS || function.optimizeForSize();
        Graph graph = Lowering.lower(function, machine, sizeClass, forSize);
        ControlFlow.simplify(graph);
        KnownBits.analyze(graph);
        new Builder(graph).rebuildAll(new Dominators(graph)::dominates);
        ControlFlow.simplify(graph);
        customOperations.select(graph);
        Frequencies.estimate(graph, new Loops(graph));
        new Legalizer(graph, machine, forSize).rebuildAll(new Dominators(graph)::dominates);
        ControlFlow.simplify(graph);
        if (!branches.exist()) {
            ComputedJumps.run(new Legalizer(graph, machine, forSize));
        }
        FramePointer.run(graph, machine.target.convention());
        Loops loops = new Loops(graph);
        Frequencies.estimate(graph, loops);
        Aliases.locate(graph, loops);
        Fusion.run(graph, machine, branches);
        boolean returns =
                graph.blocks.stream().anyMatch(block -> block.end.op == Op.RETURN || block.end.op == Op.TAIL_CALL);
        Allocation allocation =
                Allocator.allocate(new Regions(graph), machine, branches.operandRegisters(), returns, forSize);
        FunctionPlan plan = new FunctionPlan(machine, allocation, sizeClass);
        List<List<Instruction>> pieces = new ArrayList<>();
        for (RegionFlow flow : plan.flows()) {
            Schedule schedule = Search.best(flow, 8, forSize);
            for (Schedule.Leave leave : schedule.leaves()) {
                plan.addresses.setJump(
                        leave.step().exit().address(),
                        new CodeAddresses.Place(flow.region, leave.time() - machine.target.delaySlots() - 1));
            }
            List<Instruction> instructions = schedule.instructions();
            for (Schedule.Leave leave : schedule.leaves()) {
                refuseIfAny(replay.check(
                        List.of(new Stretch(schedule.sequence(), leave.step())),
                        instructions.subList(0, leave.time())));
            }
            pieces.add(instructions);
        }
        FunctionCode code = Assembly.assemble(plan, pieces);
        refuseIfAny(legality.check(function.name(), code.instructions()));
        return code;
    }

    private static void refuseIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConvoyException(
                    "the schedule failed verification, which is a fault in Convoy: " + problems.get(0));
        }
    }
}
