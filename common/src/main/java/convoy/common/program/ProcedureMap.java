package convoy.common.program;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.TreeMap;

/** Which procedure each instruction of a program lies in. Code before the first is one without a name. */
public final class ProcedureMap {
    private final TreeMap<Integer, Program.CodeLabel> byAddress = new TreeMap<>();
    private final int length;

    public ProcedureMap(Program program) {
        length = program.instructions().size();
        byAddress.put(0, new Program.CodeLabel("(unnamed)", 0));
        program.procedures().forEach(procedure -> byAddress.put(procedure.address(), procedure));
    }

    public Program.CodeLabel at(int address) {
        return requireNonNull(byAddress.floorEntry(address)).getValue();
    }

    /** The address after the last instruction of the procedure at an address. */
    public int end(int address) {
        return Objects.requireNonNullElse(byAddress.higherKey(address), length);
    }
}
