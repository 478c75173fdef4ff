package convoy.backend.verify;

import convoy.backend.flow.MachineInstr;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * Proves that the moves along one path do what the machine instructions of that path say, by running both on symbols.
 *
 * <p>It requires sequences that the {@link AllocationChecker} accepts. It guarantees that the same effects happen, that
 * control leaves by the same exits, that the last exit's demands are met, and that no register is written which the
 * function may not use. Timing comes from the machine's description, and nothing from the scheduler's tables.
 */
final class PathChecker {
    private final Hardware hardware;

    PathChecker(Hardware hardware) {
        this.hardware = hardware;
    }

    /** Empty if the conditions along the path contradict each other, so that nothing can be learnt from it. */
    Optional<List<String>> problems(List<Leg> legs) {
        List<Stretch> path =
                legs.stream().flatMap(leg -> leg.stretches().stream()).toList();
        Terms terms = new Terms(hardware.target.wordBits());
        // The first evaluation finds the conditions that lead along the path, and the next ones simplify by them.
        Expectation expected = new Expectation(hardware, terms, path);
        for (int known = 0; expected.feasible && expected.usesConditions && known != terms.factCount(); ) {
            known = terms.factCount();
            expected = new Expectation(hardware, terms, path);
        }
        return expected.feasible ? Optional.of(compare(legs, path, terms, expected)) : Optional.empty();
    }

    private List<String> compare(List<Leg> legs, List<Stretch> path, Terms terms, Expectation expected) {
        List<String> problems = new ArrayList<>();
        SymbolicExecution actual = new SymbolicExecution(hardware, terms, expected, problems);
        try {
            new Walk(hardware, terms, expected, actual).follow(legs);
        } catch (Mismatch fault) {
            problems.add(String.valueOf(fault.getMessage()));
            return problems;
        }
        actual.finish();
        new Effects(hardware, terms, path, expected, problems).check(actual.starts);
        checkRegisters(path, actual, problems);
        expected.demanded.forEach(
                (location, value) -> expect(hardware.nameOf(location), value, actual.finalValue(location), problems));
        OperationResults slots = expected.results;
        expected.slots.forEach((address, lasts) -> {
            if (lasts) {
                expect("the slot at " + address, slots.slot(address), actual.results.slot(address), problems);
            }
        });
        return problems;
    }

    private static void expect(String place, Term expected, Term actual, List<String> problems) {
        if (!expected.equals(actual)) {
            problems.add("at the exit, " + place + " holds " + actual + " instead of " + expected);
        }
    }

    private void checkRegisters(List<Stretch> path, SymbolicExecution actual, List<String> problems) {
        Set<String> forbidden = new LinkedHashSet<>(actual.writtenRegisters);
        IntConsumer allow = location -> forbidden.remove(hardware.nameOf(location));
        Convention convention = hardware.target.convention();
        allow.accept(convention.stackPointer());
        Arrays.stream(convention.transit()).forEach(allow);
        Arrays.stream(hardware.target.guards().locations()).forEach(allow);
        path.get(0).sequence().dependences().plan.allocation.usable().forEach(allow::accept);
        for (Stretch stretch : path) {
            for (MachineInstr instr : stretch.sequence().instrs()) {
                instr.demands.forEach(demand -> allow.accept(demand.place()));
                if (instr.kind == MachineInstr.Kind.ASSIGN) {
                    allow.accept(instr.register);
                }
            }
        }
        forbidden.forEach(name -> problems.add(name + " is written, but the function may not use it"));
    }
}
