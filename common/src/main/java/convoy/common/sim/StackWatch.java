package convoy.common.sim;

import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.List;
import java.util.Optional;

/** Stops a run when the stack pointer comes down into the heap or the data. */
final class StackWatch implements Observer {
    private final Terminal.Register stackPointer;
    private final int slot;
    private final long dataStart;
    private final long dataEnd;
    private final Computation heapEnd;
    private final MicroOp check;
    private boolean startedAboveData;

    private StackWatch(
            Environment environment, Program program, Terminal.Register stackPointer, Program.DataLabel end) {
        this.stackPointer = stackPointer;
        slot = environment.slots().of(stackPointer);
        dataEnd = end.address();
        dataStart = program.data().stream()
                .filter(section -> section.space().equals(end.space()))
                .mapToLong(Program.DataSection::start)
                .min()
                .orElse(dataEnd);
        heapEnd = RuntimeGlobals.variable(
                environment,
                program,
                RuntimeGlobals.HEAP_END,
                environment.index().machine().wordBits());
        check = MicroOp.act((a, b, c) -> check(a), slot);
    }

    /** Empty for a program that does not say where its stack pointer and the end of its data are. */
    static Optional<Observer> of(Environment environment, Program program) {
        Terminal.Register register = program.stackPointer();
        if (register == null || environment.index().file(register.file()) == null) {
            return Optional.empty();
        }
        return RuntimeGlobals.label(program, RuntimeGlobals.DATA_END)
                .map(end -> new StackWatch(environment, program, register, end));
    }

    @Override
    public void afterMoves(Instruction instruction, List<MicroOp> steps) {
        for (Move move : instruction.moves()) {
            if (move.destination().equals(stackPointer)) {
                steps.add(check);
            }
        }
    }

    private long check(long pointer) {
        if (pointer >= dataEnd) {
            startedAboveData = true;
            long heap = heapEnd.apply(0, 0, 0);
            if (pointer < heap) {
                throw overflow(pointer, "heap", heap);
            }
        } else if (startedAboveData || pointer > dataStart) {
            // A stack that was placed below the data grows away from it.
            throw overflow(pointer, "data", dataEnd);
        }
        return 0;
    }

    private static Fault overflow(long pointer, String victim, long end) {
        return new Fault(
                "stack overflow: the stack pointer " + pointer + " runs into the " + victim + ", which ends at " + end);
    }
}
