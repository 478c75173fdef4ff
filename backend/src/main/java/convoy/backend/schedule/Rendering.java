package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Value;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Bank;
import convoy.common.machine.Guard;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a reservation table's rows as instructions. */
class Rendering {
    private final Workspace work;
    private final Word word;

    Rendering(Workspace work) {
        this.work = work;
        this.word = new Word(work.target.wordBits());
    }

    /** Whether to write what belongs to a cycle, and to a machine instruction if it is a trigger. */
    boolean includes(int time, @Nullable MachineInstr instr) {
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
            if (transport != null && includes(transport.time, transport.instr)) {
                moves.add(move(transport, bus));
            }
        }
        int id = work.table.longImmediate(time);
        LiveRange liveRange = id < 0 ? null : work.occupancy.liveRange(id);
        if (liveRange == null || !includes(liveRange.from - 1, null)) {
            return new Instruction(moves, List.of());
        }
        boolean signed = Arrays.stream(work.target.immediates().longForms())
                .anyMatch(form ->
                        form.bank() == liveRange.bank.id() && form.range().min() < 0);
        Terminal.ImmediateRegister register =
                (Terminal.ImmediateRegister) work.network.terminal(liveRange.location, null);
        return new Instruction(
                moves,
                List.of(new Instruction.LongImmediate(register, field(liveRange.value(), liveRange.from - 1, signed))));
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
        MachineInstr instr = transport.instr;
        boolean returns = instr != null && instr.exit != null && instr.exit.kind() == Exit.Kind.RETURN;
        return new Move(bus, guard(transport), source, destination, returns, instr == null ? null : instr.line);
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
