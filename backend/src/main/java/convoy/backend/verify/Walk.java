package convoy.backend.verify;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.verify.Expectation.Run;
import convoy.backend.verify.SymbolicExecution.Start;
import convoy.common.operation.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The program counter of a {@link SymbolicExecution}: it follows the jumps that the moves take along one path.
 *
 * <p>It requires that the path's conditions are known to the terms. It guarantees that each leg is left by its own
 * exit, after its last instruction, and that every other jump that is taken stays in the leg. A jump lands where {@link
 * CodeAddresses} says, which the {@link AssemblyChecker} proves of the assembled code.
 */
final class Walk {
    private final Terms terms;
    private final Expectation expected;
    private final SymbolicExecution actual;
    private final int delay;

    /** How many of the transfers have been looked at. */
    private int seen;

    Walk(Hardware hardware, Terms terms, Expectation expected, SymbolicExecution actual) {
        this.terms = terms;
        this.expected = expected;
        this.actual = actual;
        delay = hardware.control.delaySlots() + 1;
    }

    void follow(List<Leg> legs) {
        int stretches = 0;
        int start = 0;
        for (Leg leg : legs) {
            stretches += leg.stretches().size();
            follow(leg, start, expected.exits.get(stretches - 1));
            int address = leg.last().exit().exit().address();
            start = address < 0 ? 0 : addresses(leg).get(address).offset();
        }
    }

    private static CodeAddresses addresses(Leg leg) {
        return leg.last().sequence().dependences().plan.addresses;
    }

    private void follow(Leg leg, int start, Run exit) {
        DependenceGraph graph = leg.last().sequence().dependences();
        int end = leg.code().size();
        long limit = actual.time() + (leg.stretches().size() + 1L) * end;
        Start pending = null;
        int position = start;
        while (position < end && actual.time() < limit) {
            actual.run(leg.code().get(position));
            pending = noteJumps(pending, addresses(leg), new CodeAddresses.Place(graph.superblock, position));
            position++;
            if (pending != null && pending.time() + delay == actual.time()) {
                if (position == end && isExit(pending, exit)) {
                    return;
                }
                position = landing(pending, graph);
                pending = null;
            }
        }
        if (pending != null) {
            throw fault(pending, "is taken too late");
        }
        if (exit.instr.operation != null || position != end) {
            throw new Mismatch("the code does not end with the exit " + exit.instr);
        }
    }

    /** The jump that is under way once the instruction at a place has run. */
    private @Nullable Start noteJumps(@Nullable Start earlier, CodeAddresses addresses, CodeAddresses.Place place) {
        Start pending = earlier;
        for (; seen < actual.transfers.size(); seen++) {
            Start jump = actual.transfers.get(seen);
            Term guard = terms.decide(jump.condition());
            Term test = terms.decide(jump.meaning().takenIf(terms, jump.inputs()));
            if (guard.equals(terms.never) || test.equals(terms.never)) {
                continue;
            }
            if (!guard.equals(terms.always) || !test.equals(terms.always)) {
                throw fault(jump, "under " + jump.condition() + " tests none of the exits' conditions");
            }
            if (pending != null) {
                throw fault(jump, "is taken in the delay slots of another jump");
            }
            Term to = target(jump.inputs());
            if (jump.meaning().relative != to.is(Terms.DISTANCE)
                    || (jump.meaning().relative
                            && !addresses.jumpTo((int) to.number).equals(place))) {
                throw fault(jump, "measures its target from another instruction");
            }
            pending = jump;
        }
        return pending;
    }

    private boolean isExit(Start jump, Run exit) {
        MachineInstr instr = exit.instr;
        boolean startsLoop = jump.meaning().definition.name().equals(Meaning.HARDWARE_LOOP);
        return instr.operation != null
                && target(jump.inputs()).equals(terms.given(jump.condition(), target(exit.inputs)))
                && calls(jump) == (instr.exit().kind() == Exit.Kind.CALL)
                && startsLoop == instr.operation.name().equals(Meaning.HARDWARE_LOOP)
                && (!startsLoop || jump.inputs()[0].equals(terms.given(jump.condition(), exit.inputs[0])));
    }

    /** Where a jump inside a pipelined loop goes. */
    private static int landing(Start jump, DependenceGraph graph) {
        Term to = target(jump.inputs());
        CodeAddresses.Place place = (to.is(Terms.LABEL) || to.is(Terms.DISTANCE)) && !calls(jump)
                ? graph.plan.addresses.get((int) to.number)
                : null;
        if (place == null || !place.superblock().equals(graph.superblock) || place.offset() < 0) {
            throw fault(jump, "leaves the path");
        }
        return place.offset();
    }

    private static Term target(Term[] inputs) {
        return inputs[inputs.length - 1];
    }

    private static boolean calls(Start jump) {
        return jump.meaning().definition.has(Operation.Property.CALL);
    }

    private static Mismatch fault(Start jump, String problem) {
        return new Mismatch("cycle " + jump.time() + ": " + jump.application() + " " + problem);
    }
}
