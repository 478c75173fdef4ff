package convoy.common.program.legality;

import convoy.common.machine.MachineIndex;
import convoy.common.machine.Reservations;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds operations that get in each other's way inside a unit, in straight-line code and across local jumps. Moves
 * whose guards may exclude each other get the benefit of the doubt, since that takes data flow to decide.
 */
final class PipelineRules {
    private final MachineIndex index;
    private final Map<String, Reservations> reservations = new HashMap<>();

    PipelineRules(MachineIndex index) {
        this.index = index;
        index.machine().functionUnits().forEach(unit -> reservations.put(unit.name(), new Reservations(unit)));
    }

    void check(List<Instruction> code, ControlFlow flow, Legality.Report report) {
        for (int address = 0; address < code.size(); address++) {
            for (Move move : code.get(address).moves()) {
                UnitOperation operation = Triggers.started(index, move);
                if (operation != null) {
                    follow(code, flow, address, move, operation, report);
                }
            }
        }
    }

    private void follow(
            List<Instruction> code,
            ControlFlow flow,
            int start,
            Move trigger,
            UnitOperation operation,
            Legality.Report report) {
        String unit = ((Terminal.UnitPort) trigger.destination()).unit();
        Reservations table = reservations.get(unit);
        if (table == null) {
            return;
        }
        int span = lastCycle(table, operation);
        Set<Integer> reached = Set.of(start);
        boolean branched = false;
        for (int distance = 1; distance <= span; distance++) {
            Set<Integer> next = new TreeSet<>();
            for (int address : reached) {
                flow.addSuccessors(address, next);
                branched |= flow.endsDelaySlots(address);
            }
            for (int address : next) {
                for (Move later : code.get(address).moves()) {
                    boolean doubtful = branched
                            ? trigger.guard() != null || later.guard() != null
                            : GuardRelations.areOpposite(trigger, later);
                    String item = doubtful ? null : contested(table, unit, operation, later, distance);
                    if (item != null) {
                        report.add(
                                address,
                                Notation.of(later) + ": pipeline conflict over " + item + " with " + operation.name()
                                        + ", triggered in instruction " + start);
                    }
                }
            }
            reached = next;
        }
    }

    private static int lastCycle(Reservations table, UnitOperation operation) {
        int last = 0;
        for (Reservations.Use use : table.of(operation.name())) {
            last = Math.max(last, use.cycle());
        }
        for (UnitOperation.OperandUse use : operation.reads()) {
            last = Math.max(last, use.startCycle() + use.cycles() - 1);
        }
        return last;
    }

    private @Nullable String contested(
            Reservations table, String unit, UnitOperation running, Move later, int distance) {
        if (!(later.destination() instanceof Terminal.UnitPort target)
                || !target.unit().equals(unit)) {
            return null;
        }
        for (UnitOperation.OperandUse use : running.reads()) {
            // A write in the very cycle where a late read starts is that operand's delivery.
            if (distance > use.startCycle()
                    && distance < use.startCycle() + use.cycles()
                    && running.portOf(use.operand())
                            .filter(target.port()::equals)
                            .isPresent()) {
                return "port " + target.port();
            }
        }
        UnitOperation second = Triggers.started(index, later);
        return second == null ? null : table.collision(running.name(), second.name(), distance);
    }
}
