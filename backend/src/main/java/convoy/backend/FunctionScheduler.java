package convoy.backend;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.analysis.Loop;
import convoy.backend.emit.Assembly;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.MirFunction;
import convoy.backend.plugin.Target;
import convoy.backend.schedule.Budget;
import convoy.backend.schedule.DelaySlots;
import convoy.backend.schedule.LoopPaths;
import convoy.backend.schedule.PipelinedLoop;
import convoy.backend.schedule.Pipelining;
import convoy.backend.schedule.Schedule;
import convoy.backend.schedule.Search;
import convoy.backend.text.PlanPrinter;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.SuperblockCode;
import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.program.Instruction;
import convoy.common.program.legality.Legality;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Turns the planned functions of a partition into code: it schedules each superblock, fills delay slots and assembles.
 *
 * <p>It requires the plans of the whole partition, since the search's budget is shared out among their superblocks by
 * how often they run. It guarantees that its code has been proved against the MIR and is legal on the machine.
 */
final class FunctionScheduler {
    /** How many routes the search may try for one partition at effort 1. */
    private static final double BUDGET = 300_000;

    /** In a partition of more than {@link #SMALL_PARTITION} machine instructions, only loops get a second try. */
    private static final double ROUTES_PER_WEIGHT = 10;

    private static final double SMALL_PARTITION = 1500;

    /**
     * The search grows more slowly than a superblock's frequency, since frequencies are guesses and the search has
     * diminishing returns.
     */
    private static final double FREQUENCY_EXPONENT = 0.7;

    /** At {@code -O3}, loops are searched so much longer. That saves 2% of real programs' cycles for a tenth more time. */
    private static final double LOOP_SEARCH_AT_O3 = 3;

    /** With a profile, the routes for a superblock that takes the whole run. It is shared by the whole program. */
    private static final double PROFILED_BUDGET = 1_600_000;

    /** Below this part of the run, one try will do. */
    private static final double MIN_SHARE = 0.0001;

    private final CodeOptions options;
    private final ScheduleChecker checker;
    private final Legality legality;
    private final Consumer<Diagnostic> diagnostics;

    /** Routes for each unit of a superblock's weight. */
    private final double rate;

    FunctionScheduler(
            Target target,
            ScheduleChecker checker,
            CodeOptions options,
            List<FunctionPlan> plans,
            Consumer<Diagnostic> diagnostics) {
        this.options = options;
        this.checker = checker;
        this.diagnostics = diagnostics;
        this.legality = Legality.of(target.machine(), target.operations());
        double demand = 1;
        double size = 1;
        for (FunctionPlan plan : plans) {
            for (DependenceGraph dependences : plan.dependenceGraphs()) {
                demand += weight(dependences);
                size += dependences.ordering().size();
            }
        }
        // In a large partition, little of the code is likely to matter, and the user is waiting for all of it.
        double most = ROUTES_PER_WEIGHT * Math.max(1, SMALL_PARTITION * SMALL_PARTITION / (size * size));
        rate = options.level() == OptimizationLevel.O0 ? 0 : options.effort() * Math.min(BUDGET / demand, most);
    }

    private double routes(DependenceGraph dependences) {
        MirFunction function = dependences.plan.function();
        if (!function.isProfiled()
                || options.level() == OptimizationLevel.OS
                || options.level() == OptimizationLevel.O0) {
            Loop loop = dependences.plan.allocation.superblocks().loops.of(dependences.superblock.head());
            boolean longer = options.level() == OptimizationLevel.O3 && loop.parent != null;
            return rate * weight(dependences) * (longer ? LOOP_SEARCH_AT_O3 : 1);
        }
        // The profiled program took about a cycle for each machine instruction.
        double share = Math.min(
                1,
                function.shareOfRun(dependences.superblock.head())
                        * dependences.ordering().size());
        return share < MIN_SHARE ? 0 : options.effort() * PROFILED_BUDGET * StrictMath.pow(share, FREQUENCY_EXPONENT);
    }

    private static double weight(DependenceGraph dependences) {
        return dependences.ordering().size()
                * (dependences.plan.forSize
                        ? 1
                        : StrictMath.pow(dependences.superblock.frequency(), FREQUENCY_EXPONENT));
    }

    /** {@code chosen} is told how each superblock's code was made. */
    FunctionCode write(FunctionPlan plan, Consumer<PlanPrinter.Scheduled> chosen) {
        Map<Superblock, Schedule> schedules = new LinkedHashMap<>();
        Map<Superblock, PipelinedLoop> pipelined = new LinkedHashMap<>();
        Map<Superblock, SuperblockCode> pieces = new LinkedHashMap<>();
        for (DependenceGraph dependences : plan.dependenceGraphs()) {
            Budget budget = new Budget(routes(dependences));
            Search search = new Search(dependences);
            PipelinedLoop loop = runs(Passes.PIPELINE_LOOPS) && !plan.forSize && Pipelining.applies(dependences)
                    ? Pipelining.compete(search, budget, options.effort())
                    : null;
            Schedule schedule = search.improve(budget, options.effort());
            if (loop == null) {
                schedule.noteJumps(0);
                schedules.put(dependences.superblock, schedule);
            } else {
                pipelined.put(dependences.superblock, loop);
            }
            pieces.put(dependences.superblock, loop == null ? codeOf(schedule) : codeOf(loop));
            chosen.accept(
                    loop == null
                            ? new PlanPrinter.Scheduled(schedule.sequence(), 0, 0)
                            : new PlanPrinter.Scheduled(loop.sequence(), loop.initiationInterval(), loop.stages()));
        }
        if (options.level() != OptimizationLevel.O0 && runs(Passes.FILL_DELAY_SLOTS)) {
            schedules.forEach((superblock, schedule) -> {
                if (fillDelaySlots(schedule, schedules)) {
                    pieces.put(
                            superblock, requireNonNull(pieces.get(superblock)).filledAs(schedule.instructions()));
                }
            });
        }
        List<SuperblockCode> inOrder = plan.layout.stream().map(pieces::get).toList();
        FunctionCode code = Assembly.assemble(
                plan, inOrder.stream().map(SuperblockCode::instructions).toList());
        refuseIfAny(checker.check(inOrder, code));
        refuseIfAny(legality.check(plan.name(), code.instructions()));
        if (options.remarks()) {
            Remarks.about(plan, new LoopPaths(plan, schedules, pipelined)).forEach(diagnostics);
        }
        Map<Superblock, int[]> settled = new LinkedHashMap<>();
        if (plan.function().inSourceOrder) {
            schedules.forEach((superblock, schedule) -> settled.put(superblock, schedule.settled()));
        }
        return code.with(settled);
    }

    private boolean runs(String pass) {
        return !options.disabledPasses().contains(pass);
    }

    private static SuperblockCode codeOf(Schedule schedule) {
        List<Instruction> code = schedule.instructions();
        List<Integer> exitCycles =
                schedule.leaves().stream().map(Schedule.Leave::time).toList();
        return new SuperblockCode(schedule.sequence(), code, code, exitCycles, List.of());
    }

    private static SuperblockCode codeOf(PipelinedLoop loop) {
        List<Instruction> code = loop.instructions();
        return new SuperblockCode(
                loop.sequence(),
                code,
                code,
                List.of(),
                loop.distinctTrips().boxed().toList());
    }

    /** Makes each jump skip what could be copied from its target. Returns whether anything was. */
    private static boolean fillDelaySlots(Schedule schedule, Map<Superblock, Schedule> schedules) {
        CodeAddresses addresses = schedule.sequence().dependences().plan.addresses;
        List<Schedule.Leave> leaves = schedule.leaves();
        boolean filled = false;
        for (int i = 0; i < leaves.size(); i++) {
            Exit exit = leaves.get(i).instr().exit();
            Schedule target = exit.address() < 0 ? null : schedules.get(exit.target());
            if (target != null) {
                int skipped = DelaySlots.fill(schedule, i, target);
                addresses.set(
                        exit.address(),
                        new CodeAddresses.Place(target.sequence().dependences().superblock, skipped));
                filled |= skipped > 0;
            }
        }
        return filled;
    }

    private static void refuseIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConvoyException(
                    "the schedule failed verification, which is a fault in Convoy: " + problems.get(0));
        }
    }
}
