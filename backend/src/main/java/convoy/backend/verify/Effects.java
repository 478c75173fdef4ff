package convoy.backend.verify;

import convoy.backend.flow.MemoryOrder;
import convoy.backend.mir.Effect;
import convoy.backend.plugin.Convention;
import convoy.backend.verify.Expectation.Run;
import convoy.backend.verify.SymbolicExecution.Start;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that the operations with effects which the moves start are those of the machine instructions, and that they
 * keep the distances which {@link MemoryOrder} asks for. Which accesses may overlap is taken on trust from there.
 */
final class Effects {
    private final Hardware hardware;
    private final Terms terms;
    private final List<Stretch> path;
    private final Expectation expected;
    private final List<String> problems;
    private final Map<Term, List<Start>> started = new LinkedHashMap<>();

    /** The observable runs so far, in order, with the cycle of each. */
    private final Map<Run, Integer> times = new LinkedHashMap<>();

    Effects(Hardware hardware, Terms terms, List<Stretch> path, Expectation expected, List<String> problems) {
        this.hardware = hardware;
        this.terms = terms;
        this.path = path;
        this.expected = expected;
        this.problems = problems;
    }

    void check(List<Start> starts) {
        starts.forEach(start -> started.computeIfAbsent(start.application(), unused -> new ArrayList<>())
                .add(start));
        Map<Run, Integer> loads = new LinkedHashMap<>();
        Set<Start> matched = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Run run : expected.runs) {
            if (run.application == null
                    || !(run.instr.observable || (run.needed && run.instr.effect == Effect.READS))
                    || terms.decide(run.condition).equals(terms.never)) {
                continue;
            }
            int earliest = earliest(run);
            Start start = candidates(run)
                    .filter(each -> each.time() >= earliest && !(run.instr.observable && matched.contains(each)))
                    .findFirst()
                    .orElse(null);
            if (start == null) {
                problems.add(run.application + " does not run, or runs before cycle " + earliest);
            } else if (run.instr.observable) {
                matched.add(start);
                times.put(run, start.time());
                checkLoadsBefore(run, start.time(), loads);
            } else {
                loads.put(run, start.time());
            }
        }
        for (Start start : starts) {
            if (!matched.contains(start)
                    && !start.meaning().isHarmless(start.inputs())
                    && !expected.optional.contains(start.application())
                    && !isSafeLoad(start)) {
                problems.add("cycle " + start.time() + ": " + start.application() + " must not run on this path");
            }
        }
    }

    private Stream<Start> candidates(Run run) {
        return started.getOrDefault(run.application, List.of()).stream()
                .filter(start -> terms.decide(start.condition()).equals(terms.decide(run.condition)))
                .filter(start -> run.instr.operation().implementations().stream()
                        .anyMatch(choice -> choice.unit().equals(start.unit())));
    }

    private int earliest(Run run) {
        int earliest = 0;
        Map<Integer, Integer> after = dependences(run);
        for (Map.Entry<Run, Integer> earlier : times.entrySet()) {
            int distance = distance(earlier.getKey(), run, after);
            earliest = distance == MemoryOrder.FREE ? earliest : Math.max(earliest, earlier.getValue() + distance);
        }
        return earliest;
    }

    private void checkLoadsBefore(Run run, int time, Map<Run, Integer> loads) {
        Map<Integer, Integer> after = dependences(run);
        loads.forEach((load, loadTime) -> {
            int distance = distance(load, run, after);
            if (distance != MemoryOrder.FREE && time < loadTime + distance) {
                problems.add("cycle " + time + ": " + run.application + " overtakes " + load.application);
            }
        });
    }

    private static Map<Integer, Integer> dependences(Run run) {
        Map<Integer, Integer> after = new HashMap<>();
        run.instr.after.forEach(each -> after.merge(each.instr(), each.distance(), Math::max));
        return after;
    }

    private int distance(Run first, Run second, Map<Integer, Integer> after) {
        if (first.stretch == second.stretch) {
            return after.getOrDefault(first.instr.id, MemoryOrder.FREE);
        }
        boolean loop = path.get(first.stretch)
                .sequence()
                .dependences()
                .superblock
                .equals(path.get(second.stretch).sequence().dependences().superblock);
        return MemoryOrder.distance(
                hardware.target, first.instr, second.instr, loop ? second.stretch - first.stretch : 0);
    }

    /** A load that was hoisted from code off the path is known by its address: a variable's, or in the frame. */
    private boolean isSafeLoad(Start start) {
        if (!start.meaning().loads || path.size() == 1) {
            return false;
        }
        Term address = start.inputs()[0];
        String base = (address.is(Terms.OFFSET) ? address.arguments[0] : address).name;
        Convention convention = hardware.target.convention();
        return address.name.startsWith(Terms.SYMBOL)
                || base.equals(hardware.nameOf(convention.stackPointer()))
                || base.equals(hardware.nameOf(convention.framePointer()));
    }
}
