package convoy.worker.backend;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.program.Instruction;
import convoy.common.program.legality.Legality;
import convoy.worker.backend.allocate.Region;
import convoy.worker.backend.emit.Assembly;
import convoy.worker.backend.emit.FunctionCode;
import convoy.worker.backend.flow.CodeAddresses;
import convoy.worker.backend.flow.Exit;
import convoy.worker.backend.flow.FunctionPlan;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.plugin.Target;
import convoy.worker.backend.schedule.Budget;
import convoy.worker.backend.schedule.DelaySlots;
import convoy.worker.backend.schedule.PipelinedLoop;
import convoy.worker.backend.schedule.Pipelining;
import convoy.worker.backend.schedule.Schedule;
import convoy.worker.backend.schedule.Search;
import convoy.worker.backend.verify.Replay;
import convoy.worker.backend.verify.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Schedules the functions of a partition, spending its search on the regions that run most, and verifies the result. */
final class CodeWriter {
    /** How many routes the search may try for one partition at effort 1. */
    private static final double BUDGET = 300_000;

    /** In a partition of more steps than {@link #SMALL_PARTITION}, this gives a second try only to loops. */
    private static final double ROUTES_PER_WEIGHT = 10;

    private static final double SMALL_PARTITION = 1500;

    /** The part of a loop's budget that goes to its plain schedule, before pipelining is tried. */
    private static final double PLAIN_SHARE = 0.35;

    private final CodeOptions options;
    private final Replay replay;
    private final Legality legality;
    private final Consumer<Diagnostic> diagnostics;

    /** Routes for each unit of a region's weight. */
    private final double rate;

    CodeWriter(
            Target target,
            Replay replay,
            CodeOptions options,
            List<FunctionPlan> plans,
            Consumer<Diagnostic> diagnostics) {
        this.options = options;
        this.replay = replay;
        this.diagnostics = diagnostics;
        this.legality = Legality.of(target.machine(), target.operations());
        double demand = 1;
        double size = 1;
        for (FunctionPlan plan : plans) {
            for (RegionFlow flow : plan.flows()) {
                demand += weight(flow);
                size += flow.ordering().size();
            }
        }
        // In a large partition, little of the code is likely to matter, and the user is waiting for all of it.
        double most = ROUTES_PER_WEIGHT * Math.max(1, SMALL_PARTITION * SMALL_PARTITION / (size * size));
        rate = options.level() == OptimizationLevel.O0 ? 0 : options.effort() * Math.min(BUDGET / demand, most);
    }

    private static double weight(RegionFlow flow) {
        return flow.ordering().size() * (flow.plan.forSize ? 1 : StrictMath.pow(flow.region.frequency(), 0.7));
    }

    FunctionCode write(FunctionPlan plan) {
        Map<Region, Schedule> schedules = new LinkedHashMap<>();
        Map<Region, List<Instruction>> pieces = new HashMap<>();
        for (RegionFlow flow : plan.flows()) {
            Budget budget = new Budget(rate * weight(flow));
            Search search = new Search(flow);
            boolean pipelines = !plan.forSize && Pipelining.applies(flow);
            Budget plain = budget.split(pipelines ? PLAIN_SHARE : 1);
            Schedule schedule = search.improve(plain, options.effort());
            budget.merge(plain);
            PipelinedLoop loop = pipelines ? Pipelining.improve(schedule, budget) : null;
            if (options.remarks()) {
                Remarks.about(schedule, loop).ifPresent(diagnostics);
            }
            if (loop == null) {
                schedule.noteJumps(0);
                schedules.put(flow.region, schedule);
            } else {
                verify(loop);
            }
            pieces.put(flow.region, loop == null ? schedule.instructions() : loop.instructions());
        }
        Map<Region, List<Instruction>> unfilled = Map.copyOf(pieces);
        Map<Region, Integer> skippedOf = new LinkedHashMap<>();
        schedules.forEach(
                (region, schedule) -> pieces.put(region, fillAndVerify(schedule, schedules, unfilled, skippedOf)));
        skippedOf.forEach((region, count) -> {
            if (!requireNonNull(pieces.get(region))
                    .subList(0, count)
                    .equals(requireNonNull(unfilled.get(region)).subList(0, count))) {
                refuseIfAny(List.of("a jump skips instructions of " + region + " that it has no copy of"));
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
            Map<Region, Schedule> schedules,
            Map<Region, List<Instruction>> unfilled,
            Map<Region, Integer> skippedOf) {
        FunctionPlan plan = schedule.sequence().flow().plan;
        List<Schedule.Leave> leaves = schedule.leaves();
        int[] skipped = new int[leaves.size()];
        for (int i = 0; i < leaves.size() && options.level() != OptimizationLevel.O0; i++) {
            Exit exit = leaves.get(i).step().exit();
            Schedule target = exit.address() < 0 ? null : schedules.get(exit.target());
            if (target != null) {
                skipped[i] = DelaySlots.fill(schedule, i, target);
                skippedOf.merge(target.sequence().flow().region, skipped[i], Math::max);
                plan.addresses.set(
                        exit.address(),
                        new CodeAddresses.Place(target.sequence().flow().region, skipped[i]));
            }
        }
        List<Instruction> code = Arrays.stream(skipped).anyMatch(count -> count > 0)
                ? schedule.instructions()
                : requireNonNull(unfilled.get(schedule.sequence().flow().region));
        for (int i = 0; i < leaves.size(); i++) {
            Schedule.Leave leave = leaves.get(i);
            List<Stretch> path = new ArrayList<>(List.of(new Stretch(schedule.sequence(), leave.step())));
            List<Instruction> trace = new ArrayList<>(code.subList(0, leave.time()));
            if (skipped[i] > 0) {
                Schedule target =
                        requireNonNull(schedules.get(leave.step().exit().target()));
                path.add(new Stretch(target.sequence(), target.leaves().get(0).step()));
                trace.addAll(requireNonNull(unfilled.get(target.sequence().flow().region))
                        .subList(skipped[i], target.leaves().get(0).time()));
            }
            refuseIfAny(replay.check(path, trace));
        }
        return code;
    }

    private void verify(PipelinedLoop loop) {
        List<Step> steps = loop.sequence().steps();
        loop.distinctTrips().forEach(trips -> {
            List<Stretch> path =
                    new ArrayList<>(Collections.nCopies(trips - 1, new Stretch(loop.sequence(), loop.jump())));
            path.add(new Stretch(loop.sequence(), steps.get(steps.size() - 1)));
            refuseIfAny(replay.check(path, loop.trace(trips)));
        });
    }

    private static void refuseIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConvoyException(
                    "the schedule failed verification, which is a fault in Convoy: " + problems.get(0));
        }
    }
}
