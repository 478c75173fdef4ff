package convoy.backend;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import convoy.backend.emit.Assembly;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.MachineInstr;
import convoy.backend.plugin.Target;
import convoy.backend.schedule.Budget;
import convoy.backend.schedule.DelaySlots;
import convoy.backend.schedule.PipelinedLoop;
import convoy.backend.schedule.Pipelining;
import convoy.backend.schedule.Schedule;
import convoy.backend.schedule.Search;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.Stretch;
import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.program.Instruction;
import convoy.common.program.legality.Legality;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Schedules the functions of a partition, spending its search on the superblocks that run most, and verifies the result. */
final class FunctionScheduler {
    /** How many routes the search may try for one partition at effort 1. */
    private static final double BUDGET = 300_000;

    /** In a partition of more machine instructions than {@link #SMALL_PARTITION}, this gives a second try only to loops. */
    private static final double ROUTES_PER_WEIGHT = 10;

    private static final double SMALL_PARTITION = 1500;

    /** The part of a loop's budget that goes to its plain schedule, before pipelining is tried. */
    private static final double PLAIN_SHARE = 0.35;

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

    private static double weight(DependenceGraph dependences) {
        return dependences.ordering().size()
                * (dependences.plan.forSize ? 1 : StrictMath.pow(dependences.superblock.frequency(), 0.7));
    }

    FunctionCode write(FunctionPlan plan) {
        Map<Superblock, Schedule> schedules = new LinkedHashMap<>();
        Map<Superblock, List<Instruction>> pieces = new HashMap<>();
        for (DependenceGraph dependences : plan.dependenceGraphs()) {
            Budget budget = new Budget(rate * weight(dependences));
            Search search = new Search(dependences);
            boolean pipelines = !plan.forSize && Pipelining.applies(dependences);
            Budget plain = budget.split(pipelines ? PLAIN_SHARE : 1);
            Schedule schedule = search.improve(plain, options.effort());
            budget.merge(plain);
            PipelinedLoop loop = pipelines ? Pipelining.improve(schedule, budget) : null;
            if (options.remarks()) {
                Remarks.about(schedule, loop).ifPresent(diagnostics);
            }
            if (loop == null) {
                schedule.noteJumps(0);
                schedules.put(dependences.superblock, schedule);
            } else {
                verify(loop);
            }
            pieces.put(dependences.superblock, loop == null ? schedule.instructions() : loop.instructions());
        }
        Map<Superblock, List<Instruction>> unfilled = Map.copyOf(pieces);
        Map<Superblock, Integer> skippedOf = new LinkedHashMap<>();
        schedules.forEach((superblock, schedule) ->
                pieces.put(superblock, fillAndVerify(schedule, schedules, unfilled, skippedOf)));
        skippedOf.forEach((superblock, count) -> {
            if (!requireNonNull(pieces.get(superblock))
                    .subList(0, count)
                    .equals(requireNonNull(unfilled.get(superblock)).subList(0, count))) {
                refuseIfAny(List.of("a jump skips instructions of " + superblock + " that it has no copy of"));
            }
        });
        FunctionCode code =
                Assembly.assemble(plan, plan.layout.stream().map(pieces::get).toList());
        refuseIfAny(legality.check(plan.name(), code.instructions()));
        return code;
    }

    /** {@code skippedOf} receives, for each target, the most instructions that any jump now skips. */
    private List<Instruction> fillAndVerify(
            Schedule schedule,
            Map<Superblock, Schedule> schedules,
            Map<Superblock, List<Instruction>> unfilled,
            Map<Superblock, Integer> skippedOf) {
        FunctionPlan plan = schedule.sequence().dependences().plan;
        List<Schedule.Leave> leaves = schedule.leaves();
        int[] skipped = new int[leaves.size()];
        for (int i = 0; i < leaves.size() && options.level() != OptimizationLevel.O0; i++) {
            Exit exit = leaves.get(i).instr().exit();
            Schedule target = exit.address() < 0 ? null : schedules.get(exit.target());
            if (target != null) {
                skipped[i] = DelaySlots.fill(schedule, i, target);
                skippedOf.merge(target.sequence().dependences().superblock, skipped[i], Math::max);
                plan.addresses.set(
                        exit.address(),
                        new CodeAddresses.Place(target.sequence().dependences().superblock, skipped[i]));
            }
        }
        List<Instruction> code = Arrays.stream(skipped).anyMatch(count -> count > 0)
                ? schedule.instructions()
                : requireNonNull(unfilled.get(schedule.sequence().dependences().superblock));
        for (int i = 0; i < leaves.size(); i++) {
            Schedule.Leave leave = leaves.get(i);
            List<Stretch> path = new ArrayList<>(List.of(new Stretch(schedule.sequence(), leave.instr())));
            List<Instruction> trace = new ArrayList<>(code.subList(0, leave.time()));
            if (skipped[i] > 0) {
                Schedule target =
                        requireNonNull(schedules.get(leave.instr().exit().target()));
                path.add(new Stretch(target.sequence(), target.leaves().get(0).instr()));
                trace.addAll(requireNonNull(unfilled.get(target.sequence().dependences().superblock))
                        .subList(skipped[i], target.leaves().get(0).time()));
            }
            refuseIfAny(checker.check(path, trace));
        }
        return code;
    }

    private void verify(PipelinedLoop loop) {
        List<MachineInstr> instrs = loop.sequence().instrs();
        loop.distinctTrips().forEach(trips -> {
            List<Stretch> path =
                    new ArrayList<>(Collections.nCopies(trips - 1, new Stretch(loop.sequence(), loop.jump())));
            path.add(new Stretch(loop.sequence(), instrs.get(instrs.size() - 1)));
            refuseIfAny(checker.check(path, loop.trace(trips)));
        });
    }

    private static void refuseIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConvoyException(
                    "the schedule failed verification, which is a fault in Convoy: " + problems.get(0));
        }
    }
}
