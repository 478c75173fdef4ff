package convoy.worker.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Guard;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.worker.backend.flow.Exit;
import convoy.worker.backend.flow.Step;
import convoy.worker.backend.flow.Value;
import convoy.worker.backend.mir.Word;
import convoy.worker.backend.plugin.Bank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a timetable's rows as instructions. */
class Rendering {
    private final Workspace work;
    private final Word word;

    Rendering(Workspace work) {
        this.work = work;
        this.word = new Word(work.target.wordBits());
    }

    /** Whether to write what belongs to a cycle, and to a step if it is a trigger. */
    boolean includes(int time, @Nullable Step step) {
        return true;
    }

    /** The constant for an immediate that belongs to a cycle. */
    Constant constant(Value value, int time) {
        return requireNonNull(value.immediate);
    }

    final Instruction instruction(int time) {
        List<Move> moves = new ArrayList<>();
        for (int bus = 0; bus < work.network.busCount(); bus++) {
            Transport transport = work.table.transportOn(time, bus);
            if (transport != null && includes(transport.time, transport.step)) {
                moves.add(move(transport, bus));
            }
        }
        int id = work.table.longImmediate(time);
        Segment segment = id < 0 ? null : work.residence.segment(id);
        if (segment == null || !includes(segment.from - 1, null)) {
            return new Instruction(moves, List.of());
        }
        boolean signed = Arrays.stream(work.target.immediates().longForms())
                .anyMatch(
                        form -> form.bank() == segment.bank.id() && form.range().min() < 0);
        Terminal.ImmediateRegister register =
                (Terminal.ImmediateRegister) work.network.terminal(segment.location, null);
        return new Instruction(
                moves,
                List.of(new Instruction.LongImmediate(register, field(segment.value(), segment.from - 1, signed))));
    }

    private Move move(Transport transport, int bus) {
        Terminal source = transport.source != null
                ? work.network.terminal(transport.source.location, null)
                : new Terminal.ShortImmediate(field(
                        transport.value,
                        transport.time,
                        work.target.immediates().shortRanges()[bus].min() < 0));
        Terminal destination = work.network.terminal(
                transport.destination, transport.starts == null ? null : transport.starts.operation());
        Step step = transport.step;
        boolean returns = step != null && step.exit != null && step.exit.kind() == Exit.Kind.RETURN;
        return new Move(bus, guard(transport), source, destination, returns, step == null ? null : step.line);
    }

    private @Nullable Guard guard(Transport transport) {
        if (transport.guard == Value.NOWHERE) {
            return null;
        }
        Bank bank = work.network.bankAt(transport.guard);
        return bank.kind() == Bank.Kind.REGISTERS
                ? new Guard.OfRegister(bank.unit(), transport.guard - bank.first(), transport.inverted)
                : new Guard.OfPort(bank.unit(), bank.port(), transport.inverted);
    }

    private Constant field(Value value, int time, boolean signed) {
        Constant constant = constant(value, time);
        return !signed && constant instanceof Constant.Literal literal
                ? new Constant.Literal(word.unsigned(literal.value()))
                : constant;
    }
}
