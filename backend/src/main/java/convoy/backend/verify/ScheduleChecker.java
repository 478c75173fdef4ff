package convoy.backend.verify;

import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Target;
import convoy.backend.verify.Expectation.Run;
import convoy.backend.verify.SymbolicExecution.Start;
import convoy.common.operation.Operation;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;

/** Compares the instructions that run along a path with the machine instructions of that path. One instance serves one thread. */
public class ScheduleChecker {
    private final Hardware hardware;

    public ScheduleChecker(Target target) {
        hardware = new Hardware(target);
    }

    /**
     * What is wrong with a trace. On a path of several stretches, jumps inside the function may be left out or added.
     *
     * @param trace the instructions that run, in order, from the first stretch's entry until the last has been left
     */
    public List<String> check(List<Stretch> path, List<Instruction> trace) {
        Terms terms = new Terms(hardware.target.wordBits());
        // The first evaluation finds the conditions that lead along the path, and the next ones simplify by them.
        Expectation expected = new Expectation(hardware, terms, path);
        for (int known = 0; expected.feasible && expected.usesConditions && known != terms.factCount(); ) {
            known = terms.factCount();
            expected = new Expectation(hardware, terms, path);
        }
        List<String> problems = new ArrayList<>();
        if (!expected.feasible) {
            return problems;
        }
        SymbolicExecution actual = new SymbolicExecution(hardware, terms, expected, trace, problems);
        new Effects(hardware, terms, path, expected, problems).check(actual.starts);
        checkTransfers(terms, expected, actual.transfers, path.size() == 1, trace.size(), problems);
        checkRegisters(path, actual, problems);
        expected.demanded.forEach(
                (location, value) -> compare(hardware.nameOf(location), value, actual.finalValue(location), problems));
        OperationResults slots = expected.results;
        expected.slots.forEach((address, lasts) -> {
            if (lasts) {
                compare("the slot at " + address, slots.slot(address), actual.results.slot(address), problems);
            }
        });
        return problems;
    }

    private static void compare(String place, Term expected, Term actual, List<String> problems) {
        if (!expected.equals(actual)) {
            problems.add("at the exit, " + place + " holds " + actual + " instead of " + expected);
        }
    }

    private void checkTransfers(
            Terms terms,
            Expectation expected,
            List<Start> transfers,
            boolean plain,
            int length,
            List<String> problems) {
        Run exit = expected.runs.get(expected.runs.size() - 1);
        int delay = hardware.control.delaySlots() + 1;
        Term target = exit.instr.operation == null ? terms.localAddress : exit.inputs[exit.inputs.length - 1];
        boolean calls = exit.instr.exit().kind() == Exit.Kind.CALL;
        boolean left = exit.instr.operation == null || (!plain && target.local);
        int free = 0;
        for (Start jump : transfers) {
            Term guard = terms.decide(jump.condition());
            Term test = terms.decide(jump.meaning().takenIf(terms, jump.inputs()));
            if (guard.equals(terms.never) || test.equals(terms.never)) {
                continue;
            }
            Term to = jump.inputs()[jump.inputs().length - 1];
            boolean call = jump.meaning().definition.has(Operation.Property.CALL);
            boolean leaves = exit.instr.operation != null
                    && jump.time() + delay == length
                    && to.equals(terms.given(jump.condition(), target))
                    && call == calls
                    && (!exit.instr.operation.name().equals("hwloop")
                            || jump.inputs()[0].equals(terms.given(jump.condition(), exit.inputs[0])));
            String place = "cycle " + jump.time() + ": " + jump.application();
            if (!guard.equals(terms.always) || !test.equals(terms.always)) {
                problems.add(place + " under " + jump.condition() + " tests none of the exits' conditions");
            } else if (jump.time() < free || jump.time() + delay > length) {
                problems.add(place + " is taken in the delay slots of another jump, or too late");
            } else if (!leaves && (plain || call || !to.local)) {
                problems.add(place + " leaves the path");
            }
            left |= leaves;
            free = jump.time() + delay;
        }
        if (!left) {
            problems.add("nothing jumps to " + target + " in cycle " + (length - delay));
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
