package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.MachineIndex;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.Set;

/** Recognizes a program's calls and returns, and the instructions that end it. */
final class Transfers {
    private static final Set<String> CALLS = Set.of("call", "callr", "calla");

    private Transfers() {}

    /** The instructions after which a run ends: the first of {@code _exit}, and the last of an entry's return. */
    static boolean[] exits(MachineIndex index, OperationSet operations, Program program) {
        boolean[] exits = new boolean[program.instructions().size()];
        for (Program.CodeLabel procedure : program.procedures()) {
            if (procedure.address() < exits.length
                    && (procedure.name().equals("_exit") || procedure.name().equals("__exit"))) {
                exits[procedure.address()] = true;
            }
        }
        int delaySlots = requireNonNull(index.machine().controlUnit()).delaySlots();
        int entryEnd = new ProcedureMap(program).end(0);
        for (int address = 0; address < entryEnd && address + delaySlots < exits.length; address++) {
            for (Move move : program.instructions().get(address).moves()) {
                exits[address + delaySlots] |= isReturn(index, operations, move);
            }
        }
        return exits;
    }

    static boolean isCall(Move move) {
        return move.operation().filter(CALLS::contains).isPresent();
    }

    static boolean isJumpOrCall(Move move) {
        return isCall(move)
                || move.operation().filter(name -> name.startsWith("jump")).isPresent();
    }

    static boolean isReturn(MachineIndex index, OperationSet operations, Move move) {
        return move.isReturn()
                || (move.source() instanceof Terminal.UnitPort source
                        && index.isReturnAddress(source.unit(), source.port())
                        && move.operation()
                                .flatMap(operations::find)
                                .filter(found -> found.has(Operation.Property.BRANCH))
                                .isPresent());
    }
}
