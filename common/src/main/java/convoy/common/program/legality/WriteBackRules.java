package convoy.common.program.legality;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.MachineIndex;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code always-write-back-results} as OpenASIP's scheduler reads it: each result goes to exactly one register,
 * like that of an operation-triggered instruction. It may be bypassed to ports as well.
 */
final class WriteBackRules {
    private static final int NEVER = Integer.MAX_VALUE;

    /** A result as an instruction finds it, with the cycles until it arrives and until the next one replaces it. */
    private record State(int address, int arrivesIn, int replacedIn, boolean written) {}

    private final MachineIndex index;

    WriteBackRules(MachineIndex index) {
        this.index = index;
    }

    void check(List<Instruction> code, ControlFlow flow, Legality.Report report) {
        if (!index.machine().writesBackResults()) {
            return;
        }
        for (int address = 0; address < code.size(); address++) {
            for (Move move : code.get(address).moves()) {
                UnitOperation operation = Triggers.started(index, move);
                if (operation == null) {
                    continue;
                }
                String unit = ((Terminal.UnitPort) move.destination()).unit();
                for (UnitOperation.Binding output : operation.bindings()) {
                    int latency = operation.latency(output.operand());
                    String fault = latency == 0 || index.isControlUnit(unit)
                            ? null
                            : follow(
                                    code,
                                    flow,
                                    triggered(code, flow, address, latency, unit, output.port()),
                                    unit,
                                    output.port());
                    if (fault != null) {
                        report.add(
                                address,
                                Notation.of(move) + ": the machine has always-write-back-results, but the result in "
                                        + unit + "." + output.port() + " is written to " + fault);
                    }
                }
            }
        }
    }

    /** The result of an operation that starts at an address. A slower one that started before may replace it. */
    private State triggered(
            List<Instruction> code, ControlFlow flow, int address, int latency, String unit, String port) {
        int longest = requireNonNull(index.unit(unit)).operations().stream()
                .mapToInt(operation -> latencyTo(operation, port))
                .reduce(0, Math::max);
        int replacedIn = NEVER;
        for (int age = 1; age < longest - latency && age <= address && flow.fallsThrough(address - age); age++) {
            for (Move move : code.get(address - age).moves()) {
                int left = latencyTo(move, unit, port) - age;
                replacedIn = left > latency ? Math.min(replacedIn, left) : replacedIn;
            }
        }
        return new State(address, latency, replacedIn, false);
    }

    /** Where the result goes on some path, if that is not one register. */
    private @Nullable String follow(List<Instruction> code, ControlFlow flow, State start, String unit, String port) {
        Set<State> seen = new HashSet<>();
        Deque<State> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            State state = pending.remove();
            boolean written = state.written;
            int replacedIn = state.replacedIn;
            Move earlier = null;
            for (Move move : code.get(state.address).moves()) {
                if (state.arrivesIn == 0 && writesBack(move, unit, port)) {
                    if (written && (earlier == null || !GuardRelations.areOpposite(earlier, move))) {
                        return "more than one register";
                    }
                    written = true;
                    earlier = move;
                }
                int latency = latencyTo(move, unit, port);
                replacedIn = latency > state.arrivesIn ? Math.min(replacedIn, latency) : replacedIn;
            }
            Set<Integer> successors = new TreeSet<>();
            if (replacedIn > 1) {
                flow.addSuccessors(state.address, successors);
            }
            if (successors.isEmpty() && !written) {
                return "no register";
            }
            for (int address : successors) {
                State next = new State(
                        address,
                        Math.max(0, state.arrivesIn - 1),
                        replacedIn == NEVER ? NEVER : replacedIn - 1,
                        written);
                if (seen.add(next)) {
                    pending.add(next);
                }
            }
        }
        return null;
    }

    private static boolean writesBack(Move move, String unit, String port) {
        return move.destination() instanceof Terminal.Register
                && move.source() instanceof Terminal.UnitPort source
                && source.unit().equals(unit)
                && source.port().equals(port);
    }

    /** After how many cycles the move puts a new result in the port, or 0 if it does not. */
    private int latencyTo(Move move, String unit, String port) {
        UnitOperation operation = Triggers.started(index, move);
        if (operation == null
                || !((Terminal.UnitPort) move.destination()).unit().equals(unit)) {
            return 0;
        }
        return latencyTo(operation, port);
    }

    private static int latencyTo(UnitOperation operation, String port) {
        return operation.bindings().stream()
                .filter(binding -> binding.port().equals(port))
                .mapToInt(binding -> operation.latency(binding.operand()))
                .max()
                .orElse(0);
    }
}
