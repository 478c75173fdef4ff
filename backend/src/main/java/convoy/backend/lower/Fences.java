package convoy.backend.lower;

import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.InlineAssembly;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.UnitOperation;
import convoy.common.program.Instruction;
import java.util.Collections;
import java.util.List;

/**
 * Lowers a fence to empty instructions that last until every memory access before it is complete. Like any assembly they
 * end the superblock, so no pass and no schedule moves an access across them.
 */
final class Fences {
    private Fences() {}

    static void lower(Builder build, Machine machine) {
        InlineAssembly wait = new InlineAssembly(
                Collections.nCopies(cyclesToComplete(machine), Instruction.EMPTY), new int[0], new int[0], true);
        build.call(build.number(0), new Call(0, 0, false, false, wait), List.of());
    }

    /** How long an access that started in the previous cycle can still be under way. */
    static int cyclesToComplete(Machine machine) {
        List<FunctionUnit> units = machine.functionUnits().stream()
                .filter(unit -> unit.addressSpace() != null)
                .toList();
        int longest = units.stream()
                .flatMap(unit -> unit.operations().stream())
                .mapToInt(UnitOperation::duration)
                .reduce(1, Math::max);
        // Unless a memory is shared, a store can reach another unit a cycle late.
        boolean late = units.size() > 1 && machine.addressSpaces().stream().anyMatch(space -> !space.shared());
        return longest - (late ? 0 : 1);
    }
}
