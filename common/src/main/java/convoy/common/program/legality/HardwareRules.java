package convoy.common.program.legality;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a loadable instruction must also meet to be encoded and to work in hardware. Simulators let these pass. */
final class HardwareRules {
    /** A move's use of one port. */
    private record Access(Move move, Terminal terminal, Port port, boolean writes) {}

    private final MachineIndex index;
    private final Wiring wiring;

    HardwareRules(MachineIndex index, Wiring wiring) {
        this.index = index;
        this.wiring = wiring;
    }

    void check(Instruction instruction, List<String> problems) {
        List<Move> moves = instruction.moves();
        for (int i = 0; i < moves.size(); i++) {
            Move move = moves.get(i);
            Bus bus = index.machine().buses().get(move.bus());
            for (int j = 0; j < i; j++) {
                if (moves.get(j).bus() == move.bus()) {
                    problems.add("bus " + bus.name() + " carries two moves");
                }
            }
            int guards = bus.guards().size() + (bus.hasAlwaysFalseGuard() ? 1 : 0);
            if (move.guard() == null && guards > 1 && !bus.hasAlwaysTrueGuard()) {
                problems.add(Notation.of(move) + ": bus " + bus.name() + " has no always-true guard");
            }
            if (move.source() instanceof Terminal.ShortImmediate immediate) {
                checkEncodable(immediate.value(), bus.immediateWidth(), problems);
            }
            checkUnheldOperands(move, moves, problems);
        }
        if (instruction.immediates().size() > 1) {
            problems.add("OpenASIP's image generator encodes only one long immediate in an instruction");
        }
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            ImmediateUnit unit =
                    requireNonNull(index.immediateUnit(immediate.destination().unit()));
            int width = TemplateChoice.width(requireNonNull(TemplateChoice.of(index, instruction)), unit);
            checkEncodable(immediate.value(), Math.min(width, unit.width()), problems);
        }
        if (moves.size() > 1) {
            checkPorts(moves, problems);
        }
    }

    private static void checkEncodable(Constant constant, int fieldWidth, List<String> problems) {
        if (!(constant instanceof Constant.Reference) && (Bits.valueOf(constant) & Bits.mask(fieldWidth)) >>> 32 != 0) {
            problems.add("OpenASIP's image generator drops the bits of " + Notation.of(constant) + " above the low 32");
        }
    }

    /** An operand that is read in the trigger cycle from a port without a register must arrive in that cycle. */
    private void checkUnheldOperands(Move move, List<Move> moves, List<String> problems) {
        UnitOperation operation = Triggers.started(index, move);
        if (operation == null) {
            return;
        }
        String unit = ((Terminal.UnitPort) move.destination()).unit();
        for (UnitOperation.Binding binding : operation.bindings()) {
            if (requireNonNull(index.port(unit, binding.port())).noRegister()
                    && operation.reads().stream()
                            .anyMatch(use -> use.operand() == binding.operand() && use.startCycle() == 0)
                    && moves.stream().noneMatch(other -> Triggers.writes(other, unit, binding.port()))) {
                problems.add(Notation.of(move) + ": port " + binding.port()
                        + " has no register and is not written in this cycle");
            }
        }
    }

    private void checkPorts(List<Move> moves, List<String> problems) {
        List<Access> accesses = new ArrayList<>();
        addAccesses(moves, false, accesses);
        addAccesses(moves, true, accesses);
        for (int i = 0; i < accesses.size(); i++) {
            for (int j = 0; j < i; j++) {
                Access first = accesses.get(j);
                Access second = accesses.get(i);
                String clash = clash(first, second);
                if (clash != null && !GuardRelations.areOpposite(first.move(), second.move())) {
                    problems.add(Notation.of(first.move()) + " and " + Notation.of(second.move()) + " " + clash);
                }
            }
        }
    }

    private void addAccesses(List<Move> moves, boolean writes, List<Access> accesses) {
        List<@Nullable Port> registerPorts = wiring.assignPorts(moves, writes).orElseThrow();
        for (int i = 0; i < moves.size(); i++) {
            Terminal terminal =
                    writes ? moves.get(i).destination() : moves.get(i).source();
            Port port = terminal instanceof Terminal.UnitPort named
                    ? index.port(named.unit(), named.port())
                    : registerPorts.get(i);
            if (port != null) {
                accesses.add(new Access(moves.get(i), terminal, port, writes));
            }
        }
    }

    private static @Nullable String clash(Access first, Access second) {
        if (first.writes() != second.writes()) {
            boolean sameFilePort = first.terminal() instanceof Terminal.Register a
                    && second.terminal() instanceof Terminal.Register b
                    && a.file().equals(b.file())
                    && first.port().name().equals(second.port().name());
            return sameFilePort
                    ? "read and write through the one port " + first.port().name()
                    : null;
        }
        boolean samePlace =
                (first.terminal() instanceof Terminal.UnitPort a && second.terminal() instanceof Terminal.UnitPort b)
                        ? a.unit().equals(b.unit()) && a.port().equals(b.port())
                        : first.terminal().equals(second.terminal());
        if (samePlace) {
            return first.writes() ? "write to the same place" : null;
        }
        String socket = Wiring.socket(first.port(), first.writes());
        return Objects.equals(socket, Wiring.socket(second.port(), second.writes()))
                ? "both need socket " + socket
                : null;
    }
}
