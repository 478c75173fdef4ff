package convoy.backend.flow;

import convoy.backend.analysis.Aliases;
import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Effect;
import convoy.backend.mir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds how early each load of a superblock is safe. It need only wait for the exits that precede the first access which
 * vouches for it: once {@code node->key} has been read, so can {@code node->next} be, whatever the key turns out to be.
 *
 * <p>Requires that accesses and blocks are given in order.
 */
final class LoadSpeculation {
    /** An access that happens whenever so many exits have been passed. */
    private record Witness(Access access, int exits) {}

    private final List<Witness> witnesses = new ArrayList<>();
    private int exits;

    void add(MachineInstr instr, Access access) {
        if (instr.effect == Effect.READS) {
            instr.exitsToPass = witnesses.stream()
                    .filter(witness -> witness.exits < exits && Aliases.vouchesFor(witness.access, access))
                    .mapToInt(Witness::exits)
                    .findFirst()
                    .orElse(exits);
        }
        if (instr.guard == null) {
            witnesses.add(new Witness(access, exits));
        }
    }

    void leave(Block block) {
        exits += block.end.op == Op.BRANCH ? 1 : 0;
    }
}
